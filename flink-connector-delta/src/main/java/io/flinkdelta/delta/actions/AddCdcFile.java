package io.flinkdelta.delta.actions;

import org.apache.flink.annotation.Internal;

/**
 * The {@code cdc} action: a file of the rows that a commit changed.
 *
 * @param file its path, size and partition values
 */
@Internal
public record AddCdcFile(AddFile file) implements Action {}
