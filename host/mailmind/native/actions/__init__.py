"""What each request does. A class is named for its action: `SetFolders` is `set_folders`."""
