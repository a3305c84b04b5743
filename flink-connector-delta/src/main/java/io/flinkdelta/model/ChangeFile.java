package io.flinkdelta.model;

import org.apache.flink.annotation.Internal;

/**
 * The {@code cdc} action: a file of the rows that a commit changed.
 *
 * @param file its path, size and partition values
 */
@Internal
public record ChangeFile(AddFile file) implements Action {}
