"""Other ways to suggest folders, as methods for mailmind.evaluation.replay."""

import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC


class Ifile:
    """Debian's ifile, a naive Bayes classifier, reading only the From, To and Subject headers and the body."""

    def __init__(self):
        self._directory = tempfile.TemporaryDirectory()
        self._folders = {}

    def learn(self, filed):
        by_folder = defaultdict(list)
        for one in filed:
            # ifile's database cannot hold a space in a folder's name.
            by_folder[self._folders.setdefault(one.folder, f"f{len(self._folders)}")].append(one.raw)
        for folder, raws in by_folder.items():
            self._run(["-i", folder], raws)

    def guess(self, asked):
        paths = {name: path for path, name in self._folders.items()}
        answers = self._run(["-q"], [one.raw for one in asked]).split("---------\n")[: len(asked)]
        ranked = ([line.split()[0] for line in answer.splitlines()] for answer in answers)
        return [[(paths[name], None) for name in names if name in paths][:3] for names in ranked]

    def _run(self, options, raws):
        files = [Path(self._directory.name, f"{number}.eml") for number in range(len(raws))]
        for file, raw in zip(files, raws, strict=True):
            file.write_bytes(raw)
        command = ["ifile", "-h", "-v", "0", "-b", Path(self._directory.name, "database"), *options, *files]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class _OnTfidf:
    """Refitted at each step, on addresses, subject and body."""

    def __init__(self):
        self._words, self._folders = [], []

    def learn(self, filed):
        self._words += [_words(one.message) for one in filed]
        self._folders += [one.folder for one in filed]
        self._vectorizer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        self._classes, labels = np.unique(self._folders, return_inverse=True)
        self._weights, self._offsets = self._fit(self._vectorizer.fit_transform(self._words), labels)

    def guess(self, asked):
        scores = self._vectorizer.transform([_words(one.message) for one in asked]) @ self._weights.T + self._offsets
        return [[(str(self._classes[at]), None) for at in np.argsort(-row)[:3]] for row in scores]


class Centroids(_OnTfidf):
    def _fit(self, vectors, labels):
        return normalize(np.equal.outer(range(len(self._classes)), labels).astype(float) @ vectors), 0


class LinearSvm(_OnTfidf):
    def _fit(self, vectors, labels):
        if len(self._classes) == 1:
            return np.zeros((1, vectors.shape[1])), 0
        svm = LinearSVC(random_state=0).fit(vectors, labels)
        sides = np.array([-1, 1]) if len(self._classes) == 2 else np.ones(1)
        return svm.coef_ * sides[:, None], svm.intercept_ * sides


_split = TfidfVectorizer().build_analyzer()


def _words(message):
    people = [f"from:{message.sender}", *(f"to:{address}" for address in message.recipients)]
    subject = [f"subject:{word}" for word in _split(message.subject)]
    return people + subject + _split(f"{message.sender_name} {message.sender} {message.subject} {message.text}")
