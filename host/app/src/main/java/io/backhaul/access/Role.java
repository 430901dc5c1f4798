package io.backhaul.access;

/** Each role may do all that the ones before it may. */
public enum Role {
  VIEWER,
  RUNNER,
  EDITOR,
  ADMIN
}
