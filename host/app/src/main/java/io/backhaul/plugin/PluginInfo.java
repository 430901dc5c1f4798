package io.backhaul.plugin;

import java.util.List;
import java.util.Optional;

/**
 * What became of one JAR.
 *
 * @param id the file's name if the JAR has no readable id
 * @param state {@code starting}, {@code started}, {@code failed}, {@code disabled}, or {@code
 *     overridden} by a later folder or a higher version
 */
public record PluginInfo(
    String id,
    String version,
    String state,
    List<String> types,
    Optional<String> error,
    String file) {}
