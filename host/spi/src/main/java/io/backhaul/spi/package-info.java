/**
 * What plugins compile against. A plugin is a JAR with a PF4J manifest whose {@code @Extension}
 * classes implement {@link io.backhaul.spi.source.SourceType} or {@link
 * io.backhaul.spi.destination.DestinationType}.
 *
 * <p>The host sets the thread's context class loader to the plugin's around every call. No argument
 * or result is null unless it is marked so. Calls on one object may come on different threads, so
 * keep nothing in a thread local.
 *
 * <p>The host gives up on a call that neither returns nor calls the host for two minutes, or that
 * carries on for three seconds after its run must stop. It interrupts that thread, and ignores
 * whatever the call does afterwards. A session's statements may be silent for any time.
 */
package io.backhaul.spi;
