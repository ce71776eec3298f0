"""The study file's format, as numbered steps. A released step is never edited: add another."""

from collections.abc import Callable

from sqlite_utils import Database

from annotation.study.format_6 import store_promises

#: "PENH", in the file's header. SQLite's `user_version` holds the number of steps applied.
APPLICATION_ID = 0x50454E48

_FIRST_FORMAT = """
CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- Every player and rater, by the name that exports use. A person's is a pseudonym.
CREATE TABLE participants (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL
) STRICT;

-- The only place that holds a person's real name.
CREATE TABLE people (
    pseudonym TEXT PRIMARY KEY REFERENCES participants (name),
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE
) STRICT;

-- Each scenario as it was when played, so that editing its folder changes no run.
CREATE TABLE scenarios (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    content TEXT NOT NULL
) STRICT;

CREATE TABLE invitations (
    id INTEGER PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people (pseudonym),
    role TEXT NOT NULL,
    scenario TEXT REFERENCES scenarios (hash),
    judge TEXT,
    token_hash TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    revoked_at TEXT
) STRICT;

CREATE TABLE rubrics (
    id INTEGER PRIMARY KEY,
    scenario_name TEXT NOT NULL,
    number INTEGER NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (scenario_name, number)
) STRICT;

-- A question in one exact wording, which rubric versions share while it is untouched.
CREATE TABLE questions (
    hash TEXT PRIMARY KEY,
    content TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    scenario TEXT NOT NULL REFERENCES scenarios (hash),
    version TEXT NOT NULL,
    seed INTEGER NOT NULL,
    options TEXT NOT NULL,
    rubric INTEGER NOT NULL REFERENCES rubrics (id),
    judge TEXT REFERENCES participants (name),
    -- The researcher allowed a judge from a player's own company.
    same_company INTEGER NOT NULL,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    -- Why it cannot go on, until it is tried again; and how often that has been so.
    failure TEXT,
    failures INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A run whose texts all have values from another judge or rubric than it was played under.
CREATE TABLE rejudgings (
    run TEXT NOT NULL REFERENCES runs (id),
    judge TEXT NOT NULL REFERENCES participants (name),
    rubric INTEGER NOT NULL REFERENCES rubrics (id),
    same_company INTEGER NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (run, judge, rubric)
) STRICT;

CREATE TABLE seats (
    run TEXT NOT NULL REFERENCES runs (id),
    seat TEXT NOT NULL,
    player TEXT NOT NULL REFERENCES participants (name),
    privileged INTEGER NOT NULL,
    PRIMARY KEY (run, seat)
) STRICT;
CREATE INDEX seats_by_player ON seats (player);

CREATE TABLE events (
    run TEXT NOT NULL REFERENCES runs (id),
    number INTEGER NOT NULL,
    actor TEXT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (run, number)
) STRICT;

-- What a person has typed towards the move that would follow an event.
CREATE TABLE unsent (
    run TEXT NOT NULL,
    seat TEXT NOT NULL,
    follows INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (run, seat, follows),
    FOREIGN KEY (run, seat) REFERENCES seats (run, seat)
) STRICT;

CREATE TABLE texts (
    id TEXT PRIMARY KEY,
    scenario TEXT NOT NULL REFERENCES scenarios (hash),
    -- 'run', 'import', or 'example' for one that was written for practice or for a ruling.
    origin TEXT NOT NULL,
    run TEXT REFERENCES runs (id),
    key TEXT NOT NULL,
    author TEXT REFERENCES participants (name),
    body TEXT NOT NULL,
    facts TEXT NOT NULL,
    -- What is hidden from raters, as JSON. It is fixed when the text first goes before them.
    edits TEXT,
    UNIQUE (run, key)
) STRICT;

CREATE INDEX loose_texts ON texts (body) WHERE run IS NULL;

-- A span of a text, in Unicode code points.
CREATE TABLE items (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL REFERENCES texts (id),
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    UNIQUE (text, start, stop)
) STRICT;

-- What the panel is asked. A trial is a round of the examples for a proposed ruling.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    scenario TEXT NOT NULL REFERENCES scenarios (hash),
    -- The rubric that items are dealt under now. It moves on when a ruling is adopted.
    rubric INTEGER NOT NULL REFERENCES rubrics (id),
    design TEXT NOT NULL,
    opened_at TEXT NOT NULL,
    closed_at TEXT
) STRICT;

CREATE TABLE entries (
    round INTEGER NOT NULL REFERENCES rounds (id),
    item TEXT NOT NULL REFERENCES items (id),
    part TEXT NOT NULL,
    questions TEXT NOT NULL,
    -- Of being drawn for this round. NULL for an item that somebody chose.
    probability REAL CHECK (probability > 0 AND probability <= 1),
    stratum TEXT NOT NULL,
    -- The probability that a draw at random would have given it, over the one that it had.
    weight REAL NOT NULL,
    seconds REAL NOT NULL,
    -- A practice item's answer, or the answer that a proposed ruling would give.
    expected INTEGER,
    explanation TEXT NOT NULL,
    PRIMARY KEY (round, item)
) STRICT;

-- One showing of an item to one rater. Its id is the only one that a browser learns.
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    round INTEGER NOT NULL,
    item TEXT NOT NULL,
    rater TEXT NOT NULL REFERENCES participants (name),
    showing INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    rubric INTEGER NOT NULL REFERENCES rubrics (id),
    questions TEXT NOT NULL,
    state TEXT NOT NULL,
    answered INTEGER NOT NULL,
    seconds REAL NOT NULL,
    -- When its rater was last heard from while holding it.
    seen_at TEXT NOT NULL,
    UNIQUE (round, item, rater, purpose),
    FOREIGN KEY (round, item) REFERENCES entries (round, item)
) STRICT;
CREATE INDEX tasks_by_rater ON tasks (rater, state);

CREATE TABLE consents (
    person TEXT NOT NULL REFERENCES people (pseudonym),
    role TEXT NOT NULL,
    text TEXT NOT NULL,
    at TEXT NOT NULL,
    UNIQUE (person, role, text)
) STRICT;

CREATE TABLE proposals (
    trial INTEGER PRIMARY KEY REFERENCES rounds (id),
    proposer TEXT NOT NULL REFERENCES participants (name),
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    -- Once adopted: the ruling as JSON, the first rubric that has it, and when.
    ruling TEXT,
    rubric INTEGER REFERENCES rubrics (id),
    adopted_at TEXT
) STRICT;

-- A changed answer is a new row. `submission` is the sender's own id for the row, if it has one.
CREATE TABLE ratings (
    id INTEGER PRIMARY KEY,
    item TEXT NOT NULL REFERENCES items (id),
    rater TEXT NOT NULL REFERENCES participants (name),
    question TEXT NOT NULL REFERENCES questions (hash),
    showing INTEGER NOT NULL CHECK (showing >= 1),
    purpose TEXT NOT NULL
        CHECK (purpose IN ('independent', 'repeat', 'practice', 'adjudicated', 'trial', 'guess')),
    state TEXT NOT NULL CHECK (state IN ('value', 'cant_tell', 'unreadable', 'withdrawn')),
    value INTEGER CHECK ((value IS NOT NULL) = (state = 'value')),
    comment TEXT NOT NULL,
    quote_start INTEGER,
    quote_stop INTEGER,
    uncovered INTEGER NOT NULL,
    -- A person's time on the item since their answer before.
    seconds REAL,
    -- A model judge's samples, and any words aimed at it, as JSON.
    sampled TEXT,
    submission TEXT,
    at TEXT NOT NULL,
    UNIQUE (rater, submission)
) STRICT;
CREATE INDEX ratings_by_key ON ratings (item, rater, question, showing, purpose, id);

CREATE VIEW current_ratings AS
SELECT * FROM ratings AS r
WHERE state != 'withdrawn' AND id = (
    SELECT max(id) FROM ratings
    WHERE (item, rater, question, showing, purpose)
        = (r.item, r.rater, r.question, r.showing, r.purpose)
);

-- Thousands of calls share one rubric and one schema, so each part of a prompt is kept once.
CREATE TABLE prompt_parts (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    content TEXT NOT NULL
) STRICT;

-- One request to a model, written before it is sent. Without an ending it is in flight, or was
-- when its process died. Costs are in US dollars, and NULL where unknown.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    run TEXT REFERENCES runs (id) ON DELETE SET NULL,
    item TEXT REFERENCES items (id),
    step INTEGER NOT NULL,
    in_play INTEGER NOT NULL,
    model TEXT NOT NULL,
    server TEXT NOT NULL,
    parameters TEXT NOT NULL,
    system INTEGER NOT NULL REFERENCES prompt_parts (id),
    user INTEGER NOT NULL REFERENCES prompt_parts (id),
    schema INTEGER REFERENCES prompt_parts (id),
    worst_cost REAL,
    sent_at TEXT NOT NULL,
    ended_at TEXT,
    ending TEXT,
    detail TEXT,
    answered_by TEXT,
    host TEXT,
    usage TEXT,
    cost REAL,
    -- Why the reply had to be asked for again.
    unusable TEXT,
    text TEXT,
    thinking TEXT
) STRICT;
CREATE INDEX calls_by_key ON calls (key);
CREATE INDEX calls_by_item ON calls (item);
CREATE INDEX calls_by_run ON calls (run);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    plan TEXT NOT NULL,
    progress TEXT NOT NULL,
    started_at TEXT NOT NULL,
    stop_asked_at TEXT,
    ended_at TEXT
) STRICT;

CREATE TRIGGER events_are_final BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'an event is never changed'); END;
CREATE TRIGGER ratings_are_final BEFORE UPDATE ON ratings
BEGIN SELECT RAISE(ABORT, 'a rating is never changed'); END;
CREATE TRIGGER rubrics_are_final BEFORE UPDATE ON rubrics
BEGIN SELECT RAISE(ABORT, 'a rubric is never changed'); END;

INSERT INTO settings VALUES ('id', lower(hex(randomblob(6))));
"""

_BASELINE = """
ALTER TABLE runs ADD COLUMN warm_up INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_by_scenario ON runs (scenario, warm_up);
ALTER TABLE invitations ADD COLUMN options TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tasks ADD COLUMN dealt_at TEXT;
UPDATE tasks SET dealt_at = seen_at;
CREATE INDEX ratings_by_rater ON ratings (rater, item);

CREATE TABLE backgrounds (
    person TEXT PRIMARY KEY REFERENCES people (pseudonym),
    answers TEXT NOT NULL
) STRICT;

-- Versions in the order that they will be given out, drawn a block at a time.
CREATE TABLE allocations (
    id INTEGER PRIMARY KEY,
    stratum TEXT NOT NULL,
    version TEXT NOT NULL,
    taken INTEGER NOT NULL DEFAULT 0
) STRICT;

-- What is known of a person's run beside its events.
CREATE TABLE sittings (
    run TEXT PRIMARY KEY REFERENCES runs (id),
    ai_help TEXT,
    ai_note TEXT,
    gave_up_at TEXT,
    debriefed_at TEXT,
    -- A researcher's reason for leaving it out.
    excluded TEXT
) STRICT;

-- Active time, for each time that the page was opened.
CREATE TABLE visits (
    run TEXT NOT NULL REFERENCES runs (id),
    visit TEXT NOT NULL,
    seconds REAL NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (run, visit)
) STRICT;
"""

_NAMED_TEXTS = "CREATE INDEX named_texts ON texts (key) WHERE origin = 'named';"

_HOSTING = """
ALTER TABLE invitations ADD COLUMN expires_at TEXT;
-- A chair's cap on spending, and any prices that it needs, as JSON.
ALTER TABLE invitations ADD COLUMN limits TEXT NOT NULL DEFAULT '{}';

-- What researchers did. It names people by pseudonym only, so it outlasts a withdrawal.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    what TEXT NOT NULL
) STRICT;
CREATE TRIGGER actions_are_final BEFORE UPDATE ON actions
BEGIN SELECT RAISE(ABORT, 'an action is never changed'); END;
"""

_SAVING = """
-- The lines that a researcher has hidden from raters or restored, as JSON.
ALTER TABLE texts ADD COLUMN overrides TEXT;

-- What a game made of a finished run by one judge's ratings, as JSON. It is kept only for speed:
-- a row that is missing, or has another program's stamp, is worked out again.
CREATE TABLE scores (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    judge TEXT NOT NULL,
    rubric INTEGER NOT NULL,
    stamp TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run, judge, rubric)
) STRICT;
CREATE TRIGGER rejudgings_follow_ratings AFTER INSERT ON ratings BEGIN
    DELETE FROM scores WHERE judge = NEW.rater
    AND run = (SELECT t.run FROM items AS i JOIN texts AS t ON t.id = i.text WHERE i.id = NEW.item)
    AND rubric IN (SELECT rubric FROM rejudgings WHERE (run, judge) = (scores.run, scores.judge));
END;

-- Each change that a person has made to a slot: "run/event" for a move, or "task/question".
CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    person TEXT NOT NULL REFERENCES participants (name),
    id TEXT NOT NULL,
    slot TEXT NOT NULL,
    -- The names of the fields that it altered, as JSON.
    altered TEXT NOT NULL,
    -- The workbook that it came in, and what that said, as JSON.
    workbook TEXT,
    fields TEXT,
    UNIQUE (person, id)
) STRICT;
CREATE INDEX changes_by_person ON changes (person, number);
CREATE INDEX changes_by_slot ON changes (person, slot, number);

-- By field, the values that clash with what stands in a slot, until their author chooses.
CREATE TABLE rivals (
    person TEXT NOT NULL REFERENCES participants (name),
    slot TEXT NOT NULL,
    fields TEXT NOT NULL,
    PRIMARY KEY (person, slot)
) STRICT;

INSERT INTO changes (person, id, slot, altered)
SELECT player, run || '/' || follows || '/' || revision, run || '/' || follows, '[]'
FROM unsent JOIN seats USING (run, seat);
ALTER TABLE unsent DROP COLUMN revision;

-- What an audit knows of an item, as JSON.
ALTER TABLE entries ADD COLUMN audit TEXT;

-- In an audit, a rater may meet an item twice, with other questions.
ALTER TABLE tasks RENAME TO tasks_once;
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    round INTEGER NOT NULL,
    item TEXT NOT NULL,
    rater TEXT NOT NULL REFERENCES participants (name),
    showing INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    rubric INTEGER NOT NULL REFERENCES rubrics (id),
    questions TEXT NOT NULL,
    state TEXT NOT NULL,
    answered INTEGER NOT NULL,
    seconds REAL NOT NULL,
    seen_at TEXT NOT NULL,
    dealt_at TEXT,
    -- How long it should take, where that is not its entry's time.
    expected REAL,
    UNIQUE (round, item, rater, purpose, questions),
    FOREIGN KEY (round, item) REFERENCES entries (round, item)
) STRICT;
INSERT INTO tasks SELECT *, NULL FROM tasks_once ORDER BY rowid;
DROP TABLE tasks_once;
CREATE INDEX tasks_by_rater ON tasks (rater, state);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    files TEXT NOT NULL,
    summary TEXT NOT NULL,
    merged INTEGER NOT NULL,
    undone_at TEXT
) STRICT;

-- A row for each row that an import added. `filled` is a named text that it gave its words.
CREATE TABLE imported (
    import INTEGER NOT NULL REFERENCES imports (id),
    rating INTEGER REFERENCES ratings (id) ON DELETE CASCADE,
    change INTEGER REFERENCES changes (number) ON DELETE CASCADE,
    run TEXT REFERENCES runs (id) ON DELETE CASCADE,
    round INTEGER REFERENCES rounds (id) ON DELETE CASCADE,
    item TEXT REFERENCES items (id) ON DELETE CASCADE,
    text TEXT REFERENCES texts (id) ON DELETE CASCADE,
    filled TEXT REFERENCES texts (id) ON DELETE CASCADE,
    participant TEXT REFERENCES participants (name) ON DELETE CASCADE,
    scenario TEXT REFERENCES scenarios (hash) ON DELETE CASCADE,
    rubric INTEGER REFERENCES rubrics (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX imported_rating ON imported (rating) WHERE rating NOTNULL;
CREATE INDEX imported_change ON imported (change) WHERE change NOTNULL;
CREATE INDEX imported_run ON imported (run) WHERE run NOTNULL;
CREATE INDEX imported_item ON imported (item) WHERE item NOTNULL;
CREATE INDEX imported_text ON imported (text) WHERE text NOTNULL;
CREATE INDEX imported_filled ON imported (filled) WHERE filled NOTNULL;
CREATE INDEX imported_participant ON imported (participant) WHERE participant NOTNULL;

-- Requests that left together for a provider's batch interface. It is written before they leave.
CREATE TABLE jobs (
    token TEXT PRIMARY KEY,
    model TEXT NOT NULL,
    made_at TEXT NOT NULL,
    size INTEGER NOT NULL,
    remote TEXT,
    missed INTEGER NOT NULL DEFAULT 0,
    ended_at TEXT
) STRICT;
ALTER TABLE calls ADD COLUMN job TEXT REFERENCES jobs (token);
CREATE INDEX calls_by_job ON calls (job) WHERE job NOTNULL;

-- Batches took turns, so a call is of the one that ran when it left, unless it was for a chair.
ALTER TABLE calls ADD COLUMN batch INTEGER REFERENCES batches (id);
UPDATE calls SET batch = (
    SELECT iif(ended_at ISNULL OR ended_at >= sent_at, id, NULL) FROM batches
    WHERE started_at <= sent_at ORDER BY id DESC
) WHERE server != 'inspect' AND NOT (in_play AND EXISTS (
    SELECT 1 FROM seats WHERE seats.run = calls.run AND player LIKE 'person/%'
));
CREATE INDEX calls_by_batch ON calls (batch, key, cost, worst_cost);

-- A judge's guidance, as JSON. Only a withdrawal changes one. A step of a proposal is not listed.
CREATE TABLE guides (
    number INTEGER PRIMARY KEY,
    scenario TEXT NOT NULL,
    content TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('written', 'proposed', 'step')),
    made_at TEXT NOT NULL
) STRICT;
CREATE TRIGGER guides_are_final BEFORE UPDATE OF number, content ON guides
BEGIN SELECT RAISE(ABORT, 'guidance is never changed'); END;

-- Whether guidance may be learnt from the panel's ratings of a text, or is tested on them.
CREATE TABLE halves (
    text TEXT PRIMARY KEY REFERENCES texts (id) ON DELETE CASCADE,
    sealed INTEGER NOT NULL
) STRICT;
CREATE TRIGGER halves_are_final BEFORE UPDATE ON halves
BEGIN SELECT RAISE(ABORT, 'a text never changes its half'); END;

-- The texts that a researcher has been shown with the panel's answers, among the disagreements.
CREATE TABLE seen (text TEXT PRIMARY KEY REFERENCES texts (id) ON DELETE CASCADE) STRICT;

-- `evidence` is a hash of the sealed answers that it used. `result` is JSON, once it has ended.
CREATE TABLE sealed_tests (
    scenario TEXT NOT NULL,
    number INTEGER NOT NULL,
    judge TEXT NOT NULL,
    evidence TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    result TEXT,
    PRIMARY KEY (scenario, number)
) STRICT;

-- `content` is JSON, and `document` the HTML whose hash is published.
CREATE TABLE protocols (
    number INTEGER PRIMARY KEY,
    content TEXT NOT NULL,
    document TEXT NOT NULL,
    frozen_at TEXT NOT NULL
) STRICT;
CREATE TRIGGER protocols_are_final BEFORE UPDATE ON protocols
BEGIN SELECT RAISE(ABORT, 'a frozen protocol is never changed'); END;

ALTER TABLE people ADD COLUMN email TEXT;
-- When its page was first opened, and last.
ALTER TABLE invitations ADD COLUMN opened_at TEXT;
ALTER TABLE invitations ADD COLUMN seen_at TEXT;

-- What its author calls this edition, and when the study first had it.
ALTER TABLE scenarios ADD COLUMN edition TEXT;
ALTER TABLE scenarios ADD COLUMN kept_at TEXT;
UPDATE scenarios SET kept_at = (
    SELECT min(at) FROM (
        SELECT started_at AS at FROM runs WHERE scenario = scenarios.hash
        UNION ALL SELECT created_at FROM invitations WHERE scenario = scenarios.hash
    )
);

-- A scenario that is being written. `content` is JSON.
CREATE TABLE drafts (
    draft TEXT NOT NULL,
    revision INTEGER NOT NULL,
    content TEXT NOT NULL,
    saved_at TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (draft, revision)
) STRICT;

-- That someone withdrew, for the methods. Nothing here says who.
CREATE TABLE withdrawals (at TEXT NOT NULL) STRICT;
INSERT INTO withdrawals SELECT at FROM actions WHERE what GLOB 'withdrew person/*';

-- A workbook's answers had the submission "digest:task:question", and the workbook had no name.
INSERT OR IGNORE INTO changes (person, id, slot, altered, workbook, fields)
SELECT r.rater, submission, t.id || '/' || json_extract(q.content, '$.id'), '[]',
    iif(instr(submission, ':'), 'unnamed', NULL),
    iif(
        instr(submission, ':'),
        json_object('answer', coalesce(value || '', 'cant_tell'), 'comment', comment),
        NULL
    )
FROM ratings AS r JOIN questions AS q ON q.hash = r.question
JOIN tasks AS t USING (item, rater, showing, purpose)
WHERE submission NOTNULL
AND json_extract(q.content, '$.id') IN (SELECT value FROM json_each(t.questions))
ORDER BY r.id;
"""

_OUTPUTS = """
-- The prompt or document that a text answers.
ALTER TABLE texts ADD COLUMN source TEXT NOT NULL DEFAULT '';

-- An imported output is scored by whatever ratings its judge has, so a new one changes its score.
CREATE TRIGGER outputs_follow_ratings AFTER INSERT ON ratings BEGIN
    DELETE FROM scores WHERE judge = NEW.rater AND run = (
        SELECT r.id FROM items AS i JOIN texts AS t ON t.id = i.text JOIN runs AS r ON r.id = t.run
        WHERE i.id = NEW.item AND r.version = 'imported'
    );
END;

-- The judging of a round was a kind of batch of its own, with a rejudging's plan.
UPDATE batches SET kind = 'rejudge' WHERE kind = 'round';
"""

STEPS: list[str | Callable[[Database], None]] = [
    _FIRST_FORMAT,
    _BASELINE,
    _NAMED_TEXTS,
    _HOSTING,
    _SAVING,
    store_promises,
    _OUTPUTS,
]


def format_of(db: Database) -> int:
    """Return a study's format: the number of migration steps that it has had."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Database, steps: int | None = None) -> None:
    """Apply the missing steps. Call inside a write transaction, so that all apply or none."""
    for step in STEPS[format_of(db) : steps]:
        if callable(step):
            step(db)
        else:
            db.executescript(step)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(STEPS[:steps])}")
