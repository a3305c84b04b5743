package io.flinkdelta.flink.table;

import io.flinkdelta.delta.scan.ResolvedTable;
import io.flinkdelta.delta.scan.ScanBuilder;
import io.flinkdelta.delta.scan.ScanColumns;
import io.flinkdelta.delta.scan.spec.FileAggregate;
import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.table.pushdown.ConditionCompiler;
import io.flinkdelta.flink.table.pushdown.FilterFingerprints;
import io.flinkdelta.flink.table.pushdown.PushedFilters;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * What a SQL query or a DataStream program reads of a declared table.
 *
 * @param projection paths of positions in the declared columns
 * @param metadata the metadata columns, which follow the projection in the produced row
 */
record SourceQuery(
        TableConstraints constraints,
        List<List<Integer>> projection,
        List<MetadataColumn> metadata,
        PushedFilters filters,
        ConditionCompiler compiler) {
    /** Returns null unless the table is read as a changelog or a diff. */
    @Nullable ChangelogLayout changelog(ResolvedTable table) {
        if (table.isDiff()) {
            return constraints.diffLayout(table.columns(), projection, metadata);
        }
        return table.isChangelog() ? constraints.changelogLayout(table.columns(), projection, metadata) : null;
    }

    InternalTypeInfo<RowData> producedType(ResolvedTable table) {
        return InternalTypeInfo.ofFields(TableConstraints.producedFields(table.columns(), projection, metadata)
                .toArray(LogicalType[]::new));
    }

    /** Returns this query with a filter, whose columns are positions in the given projection. */
    SourceQuery where(
            List<ResolvedExpression> conditions,
            List<List<Integer>> columns,
            ResolvedTable table,
            SkippingMode skipping) {
        // A filter on other columns than the key could drop one half of an update, and the diff would then call the
        // other an insert or a delete.
        List<Integer> key = table.isDiff() ? constraints.primaryKey() : List.of();
        return new SourceQuery(
                constraints,
                projection,
                metadata,
                PushedFilters.of(conditions, table.columns(), columns, compiler, skipping != SkippingMode.OFF, key),
                compiler);
    }

    ScanSpec buildScan(
            ScanBuilder builder,
            SkippingMode skipping,
            long limit,
            List<FileAggregate> aggregates,
            boolean hasWatermark) {
        ResolvedTable table = builder.resolved();
        // A reader that stopped at the limit would hold back the watermarks and versions of the others.
        long enough = hasWatermark || table.isChangelog() ? ScanPushdowns.NO_LIMIT : limit;
        List<List<Integer>> inputs = new ArrayList<>(filters.inputs());
        if (table.isDiff()) {
            inputs.addAll(0, TableConstraints.unselectedColumns(table.columns(), projection));
        } else if (table.isChangelog()) {
            constraints.checkChangelog(table.describe(), metadata);
            inputs.addAll(0, TableConstraints.comparedColumns(table.columns(), projection, metadata));
        }
        FilterFingerprint fingerprint =
                FilterFingerprints.of(filters, compiler.session().zone(), enough);
        return builder.buildScan(
                new ScanColumns(projection, metadata, inputs, filters.extractions()),
                new ScanPushdowns(filters.atQueryStart(compiler), skipping, enough, aggregates, fingerprint),
                hasWatermark ? constraints.eventTime(projection, metadata) : null);
    }
}
