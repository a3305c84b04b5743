package io.flinkdelta.flink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A column of a type that cannot be read fails the queries that read it, and no others. */
@ExtendWith(SharedCluster.class)
class UnreadableColumnsTest {
    private static final MessageType TYPE = MessageTypeParser.parseMessageType(
            "message m { optional binary place; optional int64 id; optional group r { optional binary area; optional int64 n; } }");

    @TempDir
    static Path folder;

    private static String field(String name, String type) {
        return "{'name':'%s','type':%s,'nullable':true,'metadata':{}}".formatted(name, type);
    }

    private static String struct(String... fields) {
        return "{'type':'struct','fields':[" + String.join(",", fields) + "]}";
    }

    @BeforeAll
    static void createTable() throws IOException {
        String area = field("area", "'geography'");
        String fields = String.join(
                ",",
                field("place", "'geometry(srid:4326)'"),
                field("nothing", struct()),
                field("id", "'long'"),
                field("r", struct(area, field("n", "'long'"))),
                field("alone", struct(area)),
                field("many", "{'type':'array','containsNull':true,'elementType':%s}".formatted(struct(area))),
                field("p", "'string'"));
        TestTable table = new TestTable(folder.resolve("t"))
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("t", fields, "'p'", ""));
        Path file = table.root().resolve("f");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(TYPE)
                .build()) {
            Group row = new SimpleGroup(TYPE).append("place", "x").append("id", 1L);
            row.addGroup("r").append("area", "y").append("n", 7L);
            writer.write(row);
            writer.write(new SimpleGroup(TYPE).append("id", 2L));
        }
        table.commit(TestTable.add("f", Files.size(file), "'partitionValues':{'p':'a'}"))
                .commit(TestTable.metadataWith("t", fields + "," + field("added", "'long'"), "'p'", ""));
    }

    private static Sql lake(Sql sql) {
        return sql.catalog(folder)
                .run(
                        "USE CATALOG lake",
                        "CREATE TEMPORARY TABLE copied (fed BYTES, now AS PROCTIME()) WITH ('fields.fed.source' = 'r.area') LIKE t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT * FROM t | `place` | geometry(srid:4326)",
                "SELECT id FROM t WHERE place IS NULL | `place` | geometry",
                "SELECT COUNT(place) FROM t | `place` | geometry",
                "SELECT nothing FROM t | `nothing` | struct<>",
                "SELECT r FROM t | `r.area` | geography",
                "SELECT id FROM t WHERE t.r.area IS NULL | `r.area` | geography",
                "SELECT id FROM t WHERE alone IS NULL | `alone.area` | geography",
                "SELECT many FROM t | `many.element.area` | geography",
                "SELECT fed FROM copied | `r.area` | geography",
                "SELECT t.place FROM copied c JOIN t FOR SYSTEM_TIME AS OF c.now ON c.id = t.id | `place` | geometry"
            })
    void aQueryThatReadsOneNamesIt(String query, String column, String type) {
        lake(Sql.batch()).assertFails("EXPLAIN " + query).contains(column, type, "cannot read");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT id, t.r.n, p FROM t WHERE t.r.n = 7 | 1, 7, a",
                "SELECT t.r.n FROM t WHERE r IS NOT NULL | 7",
                "SELECT COUNT(*), MAX(p) FROM t | 2, a",
                "SELECT COUNT(*) FROM t | 2",
                "SELECT id FROM copied WHERE id > 1 | 2",
                "SELECT t.p FROM copied c JOIN t FOR SYSTEM_TIME AS OF c.now ON c.id = t.id WHERE c.id < 2 | a"
            })
    void otherQueriesWork(String query, String row) {
        assertThat(lake(Sql.batch()).query(query)).containsExactly(row);
    }

    @Test
    void soDoesAStreamThatPassesASchemaChange() {
        String commits = " FROM t /*+ OPTIONS('startingVersion' = '0', 'endingVersion' = '2') */";
        Sql sql = lake(Sql.streaming());

        assertThat(sql.query("SELECT id, t.r.n" + commits)).containsExactlyInAnyOrder("1, 7", "2, null");
        sql.assertFails("SELECT 5" + commits).contains("`place`", "the first column");
    }
}
