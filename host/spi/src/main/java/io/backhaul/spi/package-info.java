/**
 * What plugins compile against. A plugin is a JAR with a PF4J manifest whose {@code @Extension}
 * classes implement {@link io.backhaul.spi.source.SourceType} or {@link
 * io.backhaul.spi.destination.DestinationType}.
 *
 * <p>The host sets the thread's context class loader to the plugin's around every call. No argument
 * or result is null unless it is marked so.
 */
package io.backhaul.spi;
