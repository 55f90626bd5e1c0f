"""What there is to say of a file."""

from kb.notes import Note


class FileNote(Note):
    catalogue = ("kb.files", "texts/{language}.yaml")
