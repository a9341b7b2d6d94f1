// The constraint and indexes, all on the private label, so the user's own nodes are unaffected.
CREATE CONSTRAINT kgt_identity IF NOT EXISTS FOR (n:Kgt) REQUIRE n.kgt IS UNIQUE;
CREATE INDEX kgt_word IF NOT EXISTS FOR (n:Kgt) ON (n.thesaurus, n.text);
CREATE INDEX kgt_community IF NOT EXISTS FOR (n:Kgt) ON (n.thesaurus, n.id);
CREATE INDEX kgt_level IF NOT EXISTS FOR (n:Kgt) ON (n.thesaurus, n.level);
CREATE INDEX kgt_edit IF NOT EXISTS FOR (n:Kgt) ON (n.thesaurus, n.kgt_edit);
CREATE INDEX kgt_key IF NOT EXISTS FOR (n:Kgt) ON (n.thesaurus, n.kgt_key);
