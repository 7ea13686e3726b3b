"""Each module here defines KIND, an `EvidenceKind`."""
