--liquibase formatted sql

-- The store: definitions and run history. Times are milliseconds since 1970, in UTC.

--changeset backhaul:1-definitions
create table definition (
  kind       text   not null,
  id         text   not null,
  -- The definition as JSON, encrypted whole with the secret key.
  document   text   not null,
  updated_at bigint not null,
  primary key (kind, id)
);

--changeset backhaul:2-runs
create table run (
  id               text    not null primary key,
  connection_id    text    not null,
  status           text    not null,
  trigger_kind     text    not null,
  -- 'normal', 'full' or 'baseline'.
  scope            text    not null,
  -- The run whose held deletes this one releases.
  approves         text,
  -- The process that has claimed the run, and when it last said so.
  owner            text,
  seen_at          bigint,
  cancel_requested boolean not null,
  queued_at        bigint  not null,
  started_at       bigint,
  finished_at      bigint,
  error            text,
  operations       bigint  not null,
  succeeded        bigint  not null,
  -- Counts, phases and notes, as JSON.
  progress         text    not null
);
create index run_by_connection on run (connection_id, id);
create index run_unfinished on run (id) where finished_at is null;

create table run_request (
  connection_id   text not null,
  idempotency_key text not null,
  run_id          text not null,
  primary key (connection_id, idempotency_key)
);

-- Outcomes of a run in progress, a group to an entry, until the warehouse has them all.
create table run_journal (
  run_id   text    not null,
  position integer not null,
  entry    text    not null,
  primary key (run_id, position)
);

-- When a destination's rate limit next allows a request, in microseconds, for every process.
create table destination_pace (
  destination_id text   not null primary key,
  next_at        bigint not null
);
