-- The layer TEXT. Each kind has its own table, so that indexing one changes no other's ranking.
CREATE TABLE links (file, key, target, line, is_markdown);
CREATE INDEX links_by_file ON links (file);
CREATE INDEX links_by_key ON links (key);
CREATE VIRTUAL TABLE page_text USING fts5(
    title, recall, body, classes UNINDEXED, domain UNINDEXED,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE session_text USING fts5(
    title, recall, body, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE note_text USING fts5(
    title, recall, body, tokenize = 'porter unicode61 remove_diacritics 2'
);
-- What a note or a page is called, by its file name and each alias. `words` and `place` are folded.
CREATE TABLE called (file, name, is_alias, words, place);
CREATE INDEX called_by_file ON called (file);
-- Where a note shows in a tree: under its folder, and under each of its tags.
CREATE TABLE shelved (file, is_tag, branch, rank);
CREATE INDEX shelved_by_file ON shelved (file);
CREATE INDEX shelved_by_branch ON shelved (is_tag, branch, rank, file);
