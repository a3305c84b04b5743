/**
 * Puts a changelog's rows in order, and drops the rows that a commit only copied.
 *
 * <p>A {@link io.flinkdelta.flink.source.changelog.RowTagger} gives each row its version and a hash of its key. A
 * shuffle by that hash brings a key's rows to one {@link io.flinkdelta.flink.source.changelog.NetChangesOperator}. It
 * holds them until every reader's {@link io.flinkdelta.flink.source.changelog.VersionWatermark} says that their version
 * is complete.
 */
package io.flinkdelta.flink.source.changelog;
