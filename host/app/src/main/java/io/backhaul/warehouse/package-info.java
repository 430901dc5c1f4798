/**
 * A connection's state, and all SQL that runs in the warehouse. The diff adds debts, and only a
 * confirmed outcome pays one. {@link io.backhaul.warehouse.Comparison} finds what changed, {@link
 * io.backhaul.warehouse.Debts} decides what is owed, {@link io.backhaul.warehouse.Ledger} records
 * both and the outcomes, and {@link io.backhaul.warehouse.RunRows} reads them back.
 */
package io.backhaul.warehouse;
