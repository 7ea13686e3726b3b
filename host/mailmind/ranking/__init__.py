"""Ranks labels for a message. A label is anything that the user gives mail, such as a folder, and is known by its id.

Nothing here makes a sentence, or reads any file but the languages' word lists.
"""
