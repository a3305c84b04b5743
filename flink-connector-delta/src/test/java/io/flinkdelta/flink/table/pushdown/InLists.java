package io.flinkdelta.flink.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.EQUALS;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import io.flinkdelta.delta.scan.DeclaredSchema;
import io.flinkdelta.delta.scan.ScanColumns;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import io.flinkdelta.testing.Scans;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.types.logical.RowType;

/** Does the source's part for {@code SELECT id FROM t WHERE id IN (...)}, without Flink's planner. */
public final class InLists {
    private InLists() {}

    /** As Flink offers it: a chain of equalities that is as deep as the list is long. */
    public static ResolvedExpression chain(LongStream values) {
        FieldReferenceExpression id = new FieldReferenceExpression("id", DataTypes.BIGINT(), 0, 0);
        return values.<ResolvedExpression>mapToObj(value -> CallExpression.permanent(
                        EQUALS, List.of(id, new ValueLiteralExpression(value)), DataTypes.BOOLEAN()))
                .reduce((left, right) -> CallExpression.permanent(OR, List.of(left, right), DataTypes.BOOLEAN()))
                .orElseThrow();
    }

    public static int countRows(Path table, ResolvedExpression condition) throws IOException {
        RowType ddl = (RowType) Scans.type("ROW<id BIGINT>");
        List<List<Integer>> id = List.of(List.of(0));
        PushedFilters filters = PushedFilters.of(
                List.of(condition),
                ddl,
                id,
                new ConditionCompiler(new SessionSettings(new Configuration()), InLists.class.getClassLoader()),
                true,
                List.of());
        ScanSpec spec = TableOptions.parse(Map.of("path", table.toString()), List.of("id"), ZoneOffset.UTC)
                .newScan()
                .withSchema(new DeclaredSchema(ddl, false), false)
                .buildScan(
                        new ScanColumns(id, List.of(), filters.inputs()),
                        new ScanPushdowns(filters.filter(), SkippingMode.FULL, ScanPushdowns.NO_LIMIT, List.of()),
                        null);
        AtomicInteger rows = new AtomicInteger();
        for (FileSlice slice : Scans.files(spec)) {
            Scans.read(spec, slice, 0, row -> rows.incrementAndGet());
        }
        return rows.get();
    }
}
