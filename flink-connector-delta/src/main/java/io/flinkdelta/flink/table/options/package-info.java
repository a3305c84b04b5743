/**
 * Declares and parses the table options. Start at {@link io.flinkdelta.flink.table.options.DeltaOptions} and
 * {@link io.flinkdelta.flink.table.options.TableOptions}.
 */
package io.flinkdelta.flink.table.options;
