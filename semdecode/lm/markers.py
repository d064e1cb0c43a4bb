"""The words that mean something to an n-gram model."""

START_WORD, END_WORD, UNKNOWN_WORD = "<s>", "</s>", "<unk>"

# Their `hash_word`.
SENTENCE_START = 33080154819493488
SENTENCE_END = 7773339941609106442
UNKNOWN_WORDS = (-1544198840132093653, 9085504381230329684)  # <unk>, and <UNK>, which KenLM reads as the same
MARKERS = (SENTENCE_START, SENTENCE_END, *UNKNOWN_WORDS)
