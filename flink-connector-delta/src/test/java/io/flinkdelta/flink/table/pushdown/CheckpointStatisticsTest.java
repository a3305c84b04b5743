package io.flinkdelta.flink.table.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.variant.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The forms that statistics take in a Parquet checkpoint. The commits before it have none. */
@ExtendWith(SharedCluster.class)
class CheckpointStatisticsTest {
    private static final String VARIANT = "optional group v { " + VariantTable.UNSHREDDED + " }";

    @TempDir
    Path folder;

    /**
     * Counts the files that a filter opens, of three. File n has one row, whose {@code id} and {@code v.n} are n.
     *
     * @param bound the fields of {@code minValues} and {@code maxValues} in {@code stats_parsed}
     * @param parsed fills each of those for a file; null to leave {@code stats_parsed} NULL
     */
    private long filesRead(String filter, String bound, BiConsumer<Group, Long> parsed) throws IOException {
        VariantTable table = VariantTable.create(folder);
        MessageType schema = MessageTypeParser.parseMessageType("""
                message m { optional group add {
                  optional binary path (STRING); optional int64 size; optional binary stats (STRING);
                  optional group stats_parsed { optional group minValues { %s } optional group maxValues { %1$s } }
                } }""".formatted(bound));
        try (var writer = ExampleParquetWriter.builder(
                        new LocalOutputFile(Tables.logFile(folder, 3, "checkpoint.parquet")))
                .withType(schema)
                .build()) {
            for (long n = 0; n < 3; n++) {
                table.add(VariantTable.UNSHREDDED, List.of(Documents.encode(Map.of("n", n))));
                Group action = new SimpleGroup(schema);
                Group add = action.addGroup("add")
                        .append("path", n + ".parquet")
                        .append("size", Files.size(folder.resolve(n + ".parquet")))
                        .append("stats", "{\"minValues\":{\"id\":%d},\"maxValues\":{\"id\":%1$d}}".formatted(n));
                if (parsed != null) {
                    Group statistics = add.addGroup("stats_parsed");
                    parsed.accept(statistics.addGroup("minValues"), n);
                    parsed.accept(statistics.addGroup("maxValues"), n);
                }
                writer.write(action);
            }
        }
        // The protocol and the metadata, which this checkpoint lacks.
        Files.copy(Tables.logFile(folder, 0, "json"), Tables.logFile(folder, 4, "json"));

        Metrics.Run run = Metrics.runBothWays(
                Sql.batch().declare(folder, "id BIGINT, v ROW<n INT>"), "SELECT id FROM t WHERE " + filter);

        assertThat(run.rows()).containsExactly("1");
        return run.count("numFilesToRead");
    }

    private static void addVariant(Group bound, long n, UnaryOperator<byte[]> damage) {
        Variant paths = Documents.encode(Map.of("$['n']", n));
        bound.addGroup("v")
                .append("metadata", Binary.fromConstantByteBuffer(paths.getMetadataBuffer()))
                .append("value", Binary.fromConstantByteArray(damage.apply(Documents.bytes(paths.getValueBuffer()))));
    }

    @Test
    void theTextServesWhereNothingIsParsed() throws IOException {
        assertThat(filesRead("id = 1", "optional int64 id;", null)).isEqualTo(1);
    }

    @Test
    void andWhereTheParsedOnesHaveAnotherType() throws IOException {
        assertThat(filesRead("id = 1", "optional binary id (STRING);", (bound, n) -> bound.append("id", "7")))
                .isEqualTo(1);
    }

    @Test
    void parsedBoundsOfVariantPathsSkip() throws IOException {
        assertThat(filesRead("t.v.n = 1", VARIANT, (bound, n) -> addVariant(bound, n, bytes -> bytes)))
                .isEqualTo(1);
    }

    @Test
    void unlessTheyAreDamaged() throws IOException {
        assertThat(filesRead(
                        "t.v.n = 1", VARIANT, (bound, n) -> addVariant(bound, n, bytes -> Arrays.copyOf(bytes, 3))))
                .isEqualTo(3);
    }
}
