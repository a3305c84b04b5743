package io.flinkdelta.log;

import org.apache.flink.annotation.Internal;

/**
 * A version, and the table id that it had. A log in which it has another is another table's. The id alone would not do:
 * {@code REPLACE TABLE} gives a table a new one, and its log goes on.
 */
@Internal
public record TableIdentity(long version, String tableId) {}
