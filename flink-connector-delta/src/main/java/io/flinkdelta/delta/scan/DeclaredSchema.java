package io.flinkdelta.delta.scan;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;

/**
 * The columns that a DDL or a catalog declares for a table.
 *
 * @param isFromCatalog whether a catalog declared them. They are then the newest version's, even if the options select
 *     an earlier one
 */
@Internal
public record DeclaredSchema(RowType columns, boolean isFromCatalog) {}
