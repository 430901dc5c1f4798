package io.backhaul.plugins.crm;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import java.util.List;
import java.util.Locale;

/**
 * The keys of a target that every CRM has.
 *
 * @param creates whether a row with no record gets a new one
 */
record Rules(String object, String matchOn, OnRemove onRemove, boolean creates) {
  enum OnRemove {
    DELETE_CREATED,
    DELETE_ANY,
    CLEAR
  }

  static Rules read(Settings target) {
    Mistakes mistakes = new Mistakes();
    for (String key : List.of("object", "match_on")) {
      if (target.text(key).isBlank()) {
        mistakes.at(key).add("must not be empty");
      }
    }
    mistakes.throwIfAny();
    return new Rules(
        target.text("object").strip(),
        target.text("match_on").strip(),
        OnRemove.valueOf(target.text("on_remove").toUpperCase(Locale.ROOT)),
        target.flag("create"));
  }
}
