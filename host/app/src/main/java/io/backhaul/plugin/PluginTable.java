package io.backhaul.plugin;

import static io.backhaul.sql.store.Tables.PLUGIN_DISABLED;
import static io.backhaul.sql.store.Tables.PLUGIN_TYPE;

import io.backhaul.access.Audit;
import io.backhaul.access.Caller;
import io.backhaul.store.Store;
import java.util.Map;
import java.util.Set;

/** What all the hosts of a store know of plugins. */
record PluginTable(Store store, Audit audit) {
  Set<String> disabled() {
    return store.sql().selectFrom(PLUGIN_DISABLED).fetchSet(PLUGIN_DISABLED.ID);
  }

  void setEnabled(Caller caller, String id, boolean enabled) {
    store.write(
        sql -> {
          int changed =
              enabled
                  ? sql.deleteFrom(PLUGIN_DISABLED).where(PLUGIN_DISABLED.ID.eq(id)).execute()
                  : sql.insertInto(PLUGIN_DISABLED).values(id).onConflictDoNothing().execute();
          if (changed > 0) {
            audit.record(sql, caller, enabled ? "plugin.enabled" : "plugin.disabled", id, "");
          }
          return changed;
        });
  }

  /** The id of the plugin that last gave each type. */
  Map<TypeName, String> providers() {
    return store
        .sql()
        .selectFrom(PLUGIN_TYPE)
        .fetchMap(row -> new TypeName(row.getKind(), row.getName()), row -> row.getPluginId());
  }

  void remember(Map<TypeName, String> providers) {
    store.write(
        sql -> {
          providers.forEach(
              (type, id) ->
                  sql.insertInto(PLUGIN_TYPE)
                      .values(type.kind(), type.name(), id)
                      .onConflict(PLUGIN_TYPE.KIND, PLUGIN_TYPE.NAME)
                      .doUpdate()
                      .set(PLUGIN_TYPE.PLUGIN_ID, id)
                      .execute());
          return providers;
        });
  }
}
