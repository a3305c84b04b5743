package io.flinkdelta;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.flink.catalog.DeltaCatalogFactory;
import io.flinkdelta.flink.catalog.system.SystemTable;
import io.flinkdelta.flink.table.function.DeltaModuleFactory;
import io.flinkdelta.flink.table.function.VariantModule;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.table.DeltaTableSourceFactory;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares all that SQL and dashboards can name with the released list. A line of that list may change only with an
 * upgrade step in the changelog.
 */
@ExtendWith(SharedCluster.class)
class SurfaceTest {
    @TempDir
    Path folder;

    private static Stream<String> options(String kind, Factory factory) {
        Stream<String> keys = Stream.concat(factory.requiredOptions().stream(), factory.optionalOptions().stream())
                .flatMap(option -> DeltaOptions.spellings(option).stream())
                .map(key -> " option " + key);
        return Stream.concat(Stream.of(""), keys).map(rest -> kind + " " + factory.factoryIdentifier() + rest);
    }

    private static Stream<String> columns(SystemTable table) {
        List<RowType.RowField> fields = ((RowType) table.type().getLogicalType()).getFields();
        return IntStream.range(0, fields.size())
                .mapToObj(i -> "system table %s column %d %s"
                        .formatted(table.key(), i, fields.get(i).asSummaryString()));
    }

    /** Returns the metrics of a running source that the connector defines. The others are Flink's. */
    private Stream<String> ownMetrics() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 1));
        TableResult result = Sql.streaming()
                .declare(
                        folder,
                        "id BIGINT PRIMARY KEY NOT ENFORCED",
                        "scan.mode=bounded",
                        "scan.on-change=changelog",
                        "scan.starting-version=0")
                .session()
                .executeSql("SELECT * FROM t");
        assertThat(Sql.text(result)).hasSize(1);

        StringBuilder code = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                code.append(Files.readString(file));
            }
        }
        return Metrics.names(result.getJobClient().orElseThrow().getJobID()).stream()
                .filter(name -> Pattern.compile("\"%s\"|(?i:set%1$sGauge)".formatted(name))
                        .matcher(code)
                        .find());
    }

    @Test
    void isWhatHasBeenPromised() throws Exception {
        Stream<String> surface = Stream.of(
                        options("connector", new DeltaTableSourceFactory()),
                        options("catalog", new DeltaCatalogFactory()),
                        options("module", new DeltaModuleFactory()),
                        Stream.of(OnChange.values()).map(mode -> "scan.on-change " + mode),
                        Stream.of(MetadataColumn.values())
                                .map(column -> "metadata column " + column.key() + " "
                                        + column.type().toFlink()),
                        new VariantModule().listFunctions().stream().map(name -> "function " + name),
                        Stream.of(SystemTable.values()).flatMap(SurfaceTest::columns),
                        ownMetrics().map(name -> "metric " + name))
                .flatMap(lines -> lines);

        assertThat(surface)
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of("src/test/released/surface.txt")));
    }
}
