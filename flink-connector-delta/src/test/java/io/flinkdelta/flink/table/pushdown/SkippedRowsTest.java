package io.flinkdelta.flink.table.pushdown;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.ParquetIndexes;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a file's own statistics and indexes rule out. The log has no statistics. */
@ExtendWith(SharedCluster.class)
class SkippedRowsTest {

    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message m {
              optional int64 id; optional int64 scattered; optional binary word (STRING); optional binary tag (STRING);
            }""");

    @TempDir
    Path folder;

    /**
     * Four row groups of ten pages of 100 rows. Only {@code id} is sorted. {@code scattered} and {@code word} have
     * bloom filters, and {@code tag} a dictionary of {@code a}, {@code z}, and {@code group0} or so.
     */
    private Sql declare(String moreOfTheAdd) throws IOException {
        Path file = folder.resolve("data.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(SCHEMA)
                .withDictionaryEncoding(false)
                .withDictionaryEncoding("tag", true)
                .withBloomFilterNDV("scattered", 10_000)
                .withBloomFilterNDV("word", 10_000)
                .withRowGroupRowCountLimit(1000)
                .withPageRowCountLimit(100)
                .build()) {
            for (long id = 0; id < 4000; id++) {
                long scattered = id * 997 % 4000;
                writer.write(new SimpleGroup(SCHEMA)
                        .append("id", id)
                        .append("scattered", scattered)
                        .append("word", "w" + scattered)
                        .append("tag", List.of("a", "z", "group" + id / 1000).get((int) id % 3)));
            }
        }
        new TestTable(folder)
                .commit(
                        TestTable.PROTOCOL,
                        TestTable.metadataWith(
                                "rows", TestTable.fields("scattered:long", "word:string", "tag:string"), "", ""),
                        TestTable.add("data.parquet", Files.size(file), "'partitionValues':{}" + moreOfTheAdd));
        return Sql.batch()
                .declare(
                        folder,
                        "id BIGINT, scattered BIGINT, word STRING, tag STRING, pos BIGINT METADATA FROM 'row-index' VIRTUAL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            id >= 3000                     | 3 | 3000
            id = 1234                      | 3 | 3900
            id < 150 OR id > 3949          | 2 | 3700
            id IN (5, 505, 2005)           | 2 | 3700
            tag = 'group2'                 | 3 | 3000
            UPPER(tag) LIKE '%P1'          | 3 | 3000
            tag = 'group2' OR id = 0       | 2 | 2000
            scattered = 1994               | 3 | 3000
            word IN ('w2991', 'w1994')     | 3 | 3000
            MOD(id, 1000) = 0              | 0 | 0
            """)
    void rowGroupsAndPages(String filter, long rowGroups, long rows) throws IOException {
        Metrics.Run run = Metrics.runBothWays(declare(""), "SELECT * FROM t WHERE " + filter);

        assertThat(run.rows()).isNotEmpty();
        assertThat(run.count("numRowGroupsSkipped")).isEqualTo(rowGroups);
        assertThat(run.count("numRowsSkipped")).isEqualTo(rows);
    }

    @Test
    void deletedRowsAndRowIndexesCountTheSkippedPages() throws IOException {
        Sql sql = declare(",'deletionVector':{" + DeletionVectors.inline(0, 1, 2299, 2301, 3999) + "}");

        assertThat(sql.query("SELECT id, pos, word FROM t WHERE id BETWEEN 2298 AND 2302"))
                .containsExactly("2298, 2298, w3106", "2300, 2300, w1100", "2302, 2302, w3094");
    }

    @Test
    void skippedPagesOfOtherColumnsAreNotDecoded() throws IOException {
        Sql sql = declare("");
        byte[] bytes = Files.readAllBytes(folder.resolve("data.parquet"));
        // The word of row 502.
        bytes[new String(bytes, ISO_8859_1).indexOf("\4\0\0\0w494") + 4] ^= 1;
        Files.write(folder.resolve("data.parquet"), bytes);

        sql.assertFails("SELECT word FROM t").contains("checksum");
        assertThat(sql.query("SELECT word FROM t WHERE MOD(id, 4000) IN (1, 999)"))
                .containsExactly("w997", "w3");
    }

    @Test
    void indexesThatAreLostAreDoneWithout() throws IOException {
        Sql sql = declare("");
        ParquetIndexes.erase(folder.resolve("data.parquet"));

        Metrics.Run run = Metrics.run(sql, "SELECT id, word FROM t WHERE id = 1234 OR scattered = 1994");

        assertThat(run.rows()).containsExactly("2, w1994", "1234, w2298");
        assertThat(run.count("numRowsSkipped")).isZero();
    }

    /** The third row group has a number that is not shredded, so the shredded column's bounds do not hold for it. */
    @Test
    void aViewSkipsWhereItsShreddedColumnHasEveryValue() throws IOException {
        String layout =
                VariantTable.shredded(VariantTable.object(VariantTable.place("n", "optional int64 typed_value;")));
        VariantTable.create(folder)
                .with(writer -> writer.withRowGroupRowCountLimit(2))
                .add(
                        layout,
                        Stream.of(1L, Documents.Null.NULL, 7L, 3L, 2L, 7.0, 8L, 9L)
                                .map(n -> Documents.encode(Map.of("n", n)))
                                .toList());

        Metrics.Run run = Metrics.runBothWays(
                Sql.batch().declare(folder, "id BIGINT, v ROW<n INT>"), "SELECT id FROM t WHERE t.v.n = 7");

        assertThat(run.rows()).containsExactly("2", "5");
        assertThat(run.count("numRowGroupsSkipped")).isEqualTo(2);
    }
}
