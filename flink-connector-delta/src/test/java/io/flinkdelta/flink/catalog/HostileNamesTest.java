package io.flinkdelta.flink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.EncodingUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Whoever writes a table chooses its names and comments. They stay text in all the SQL that is made of them. */
@ExtendWith(SharedCluster.class)
class HostileNamesTest {
    private static final String HOSTILE = "x`, y INT); DROP TABLE t; --') */ %s \\u000a";

    @TempDir
    Path folder;

    private Sql sql;

    private static String quoted(String name) {
        return EncodingUtils.escapeIdentifier(name);
    }

    @BeforeEach
    void createTable() throws IOException {
        ObjectMapper json = new ObjectMapper();
        Map<String, Object> leaf = field(HOSTILE, "string");
        String schema = json.writeValueAsString(Map.of(
                "type",
                "struct",
                "fields",
                List.of(
                        field("id", "long"),
                        leaf,
                        field("nested", Map.of("type", "struct", "fields", List.of(leaf))))));
        TestTable table = new TestTable(folder.resolve("a`b'c"));
        long size = table.writeIds("f", 0, 1);
        Files.createDirectory(table.root().resolve("_delta_log"));
        Files.write(
                Tables.logFile(table.root(), 0, "json"),
                List.of(
                        TestTable.PROTOCOL.replace('\'', '"'),
                        json.writeValueAsString(Map.of(
                                "metaData",
                                Map.of(
                                        "id",
                                        "1",
                                        "description",
                                        HOSTILE,
                                        "schemaString",
                                        schema,
                                        "partitionColumns",
                                        List.of(HOSTILE)))),
                        json.writeValueAsString(Map.of(
                                "add",
                                Map.of("path", "f", "size", size, "partitionValues", Map.of(HOSTILE, HOSTILE))))));
        Files.setLastModifiedTime(Tables.logFile(table.root(), 0, "json"), FileTime.fromMillis(0));
        sql = Sql.batch().catalog(folder).run("USE CATALOG lake");
    }

    private static Map<String, Object> field(String name, Object type) {
        return Map.of("name", name, "type", type, "nullable", true, "metadata", Map.of("comment", HOSTILE));
    }

    @Test
    void inAQueryItsFilterAndTheViewOfATime() {
        String select = "SELECT id, " + quoted(HOSTILE) + ", nested." + quoted(HOSTILE) + " FROM " + quoted("a`b'c");
        String row = "0, " + HOSTILE + ", null";

        assertThat(sql.query(select + " WHERE UPPER(" + quoted(HOSTILE) + ") <> ''"))
                .containsExactly(row);
        assertThat(sql.query(select + " FOR SYSTEM_TIME AS OF TIMESTAMP '1970-01-01 00:00:00'"))
                .containsExactly(row);
    }

    @Test
    void inTheDdlThatIsShown() {
        String ddl = sql.query("SHOW CREATE TABLE " + quoted("a`b'c")).get(0);

        sql.run(ddl.replace("CREATE TABLE `lake`.`default`." + quoted("a`b'c"), "CREATE TEMPORARY TABLE copied"));

        // Flink's DDL drops the comments of nested fields.
        assertThat(sql.query("DESCRIBE copied").toString())
                .isEqualTo(sql.query("DESCRIBE " + quoted("a`b'c")).toString().replace(" '...'", ""));
        assertThat(sql.query("SELECT " + quoted(HOSTILE) + " FROM copied")).containsExactly(HOSTILE);
    }

    @Test
    void inTheTypeThatIsInferredForAVariant() throws IOException {
        String document = EncodingUtils.escapeSingleQuotes(new ObjectMapper().writeValueAsString(Map.of(HOSTILE, 1)));

        String type = sql.run("LOAD MODULE delta")
                .query("SELECT VARIANT_TYPE_AGG(PARSE_JSON('" + document + "'))")
                .get(0);

        assertThat(((RowType) Scans.type(type)).getFieldNames()).containsExactly(HOSTILE);
    }
}
