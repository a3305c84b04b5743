package io.flinkdelta.flink.catalog.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.io.Location;
import io.flinkdelta.testing.RecordingFileSystem;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which databases and tables a catalog finds, and what it refuses. */
@ExtendWith(SharedCluster.class)
class WarehouseTest {
    @TempDir
    Path folder;

    private Sql sql;

    /** Each table has one id, which tells it from the others. */
    @BeforeEach
    void createWarehouse() throws IOException {
        List<String> tables = List.of(
                "top",
                "sales.db/orders",
                "sales.db/a b%",
                "hr/people",
                "hr/deep/er",
                "hr/x$files",
                "default/inner",
                "_hidden/t");
        for (int id = 0; id < tables.size(); id++) {
            TestTable table = TestTable.create(folder.resolve(tables.get(id)));
            table.commit(table.addIds("f", id, id + 1));
        }
        Files.createDirectory(folder.resolve("empty"));
        Files.writeString(folder.resolve("notes.txt"), "");
        sql = Sql.batch().catalog(folder);
    }

    @Test
    void foldersAreDatabasesAndTables() {
        assertThat(sql.query("SHOW DATABASES IN lake")).containsExactly("default", "empty", "hr", "sales");
        assertThat(sql.query("SHOW TABLES IN lake.sales")).containsExactly("a b%", "orders");
        assertThat(sql.query("SHOW TABLES IN lake.hr")).containsExactly("people", "x$files");
        assertThat(sql.query("SHOW TABLES IN lake.`empty`")).isEmpty();
        assertThat(sql.run("USE CATALOG lake").query("SHOW TABLES")).containsExactly("inner", "top");
        assertThat(sql.query("SHOW VIEWS")).isEmpty();
        assertThat(sql.query("SHOW USER FUNCTIONS")).contains("variant_get", "variant_explode");
    }

    @ParameterizedTest
    @CsvSource({
        "top, 0",
        "sales.orders, 1",
        "lake.sales.`a b%`, 2",
        "hr.`x$files`, 5",
        "`inner`, 6",
        "delta.`hr/deep/er`, 4",
        "delta.`FOLDER/_hidden/t`, 7",
        "`file://FOLDER/hr/people/`, 3"
    })
    void aTableHasANameAndAPath(String name, String id) {
        assertThat(sql.run("USE CATALOG lake").query("SELECT id FROM " + name.replace("FOLDER", folder.toString())))
                .containsExactly(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hr.deep", "hr.nobody", "hr.`people$nothing`", "hr.`..`", "top.top", "delta.`no/where`"})
    void anythingElseIsNotFound(String name) {
        assertThatThrownBy(() -> sql.query("SELECT * FROM lake." + name)).hasMessageContaining("not found");
    }

    /** The warehouse is `hr`, so `top` lies beside it, and so does a table whose path begins with the same letters. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "delta.`FOLDER/top`",
                "delta.`file://FOLDER/hr/../top@v1`",
                "delta.`deep/../../top`",
                "delta.`../hr2`",
                "`default`.linked",
                "`default`.people /*+ OPTIONS('path' = 'FOLDER/top') */",
                "`default`.people /*+ OPTIONS('table-path' = 'FOLDER/hr/linked') */",
                "`default`.`people$files` /*+ OPTIONS('path' = 'FOLDER/top') */"
            })
    void aPathOutsideTheWarehouseNeedsAnOption(String name) throws IOException {
        TestTable.create(folder.resolve("hr2"));
        Files.createSymbolicLink(folder.resolve("hr/linked"), folder.resolve("top"));
        String query = "EXPLAIN SELECT * FROM lake." + name.replace("FOLDER", folder.toString());

        Sql.batch()
                .catalog(folder.resolve("hr"))
                .assertFails(query)
                .contains("outside the warehouse", "'allow-outside-paths'");
        assertThat(Sql.batch()
                        .catalog(folder.resolve("hr"), "'allow-outside-paths' = 'true'")
                        .query(query))
                .hasSize(1);
    }

    @Test
    void aTableIsDeclaredWithoutThePasswordAndReadWithIt() throws IOException {
        Location root =
                Tables.locate(RecordingFileSystem.watch(folder).toString().replaceFirst(":/+", "://me:secret@host/"));
        Warehouse warehouse = new Warehouse(root, Tables.IO, false);
        Location table = root.child("a b%");

        assertThat(warehouse.declaredPath(table)).doesNotContain("secret");
        assertThat(warehouse.checkDeclaredPath(Tables.locate(warehouse.declaredPath(table))))
                .isEqualTo(table);
    }

    @Test
    void aWarehouseMayItselfBeALink(@TempDir Path elsewhere) throws IOException {
        Sql linked = Sql.batch().catalog(Files.createSymbolicLink(elsewhere.resolve("link"), folder));

        assertThat(linked.query("SELECT * FROM lake.hr.people")).containsExactly("3");
    }

    @Test
    void aNameThatFitsTwoTablesIsAnError() throws IOException {
        TestTable.create(folder.resolve("sales/orders"));

        sql.assertFails("SELECT * FROM lake.sales.orders").contains("sales/orders", "sales.db/orders", "its path");
        TestTable.create(folder.resolve("top@v1"));
        sql.assertFails("SELECT * FROM lake.`default`.`top@v1`").contains("top@v1, ", "a slash");
        assertThat(sql.query("SELECT * FROM lake.delta.`top/@v1`")).containsExactly("0");
    }

    @Test
    void theDefaultDatabaseCanBeChosen() {
        assertThat(Sql.batch()
                        .catalog(folder, "'default-database' = 'hr'")
                        .run("USE CATALOG lake")
                        .query("SELECT * FROM people"))
                .containsExactly("3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "/nowhere' | There is no folder at",
                "/top' | is a table",
                "', 'default-database' = 'sails' | [default, empty, hr, sales]",
                "', 'table-default.table-path' = '/other' | cannot be a default",
                "', 'table-default.scan.onchange' = 'fail' | scan.on-change"
            })
    void aWrongOptionIsRefusedAtOnce(String rest, String message) {
        Sql.batch()
                .assertFails("CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = '" + folder + rest + ")")
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO top VALUES (1)",
                "INSERT OVERWRITE top VALUES (1)",
                "DELETE FROM top WHERE id = 0",
                "UPDATE top SET id = 1",
                "TRUNCATE TABLE top",
                "CREATE TABLE other (id INT) WITH ('connector' = 'print')",
                "CREATE TABLE other AS SELECT * FROM top",
                "CREATE VIEW other AS SELECT * FROM top",
                "CREATE FUNCTION f AS 'a.B'",
                "CREATE DATABASE other",
                "ALTER TABLE top ADD n INT",
                "ALTER TABLE top RENAME TO other",
                "DROP TABLE top",
                "DROP DATABASE hr CASCADE"
            })
    void writesAreRefused(String statement) {
        sql.run("USE CATALOG lake").assertFails(statement).contains("The Delta catalog 'lake' is read-only");
    }

    @Test
    void temporaryObjectsCanBeMadeInIt() throws Exception {
        sql.run(
                "USE CATALOG lake",
                "CREATE TEMPORARY VIEW doubled AS SELECT 2 * id FROM hr.people",
                "CREATE TEMPORARY TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')");
        sql.session().executeSql("INSERT INTO sink SELECT * FROM doubled").await();

        assertThat(sql.query("SELECT * FROM doubled")).containsExactly("6");
    }

    @Test
    void anOutageIsNoMissingTable() throws IOException {
        Sql remote = Sql.batch().catalog(RecordingFileSystem.watch(folder));
        RecordingFileSystem.fail("stat _delta_log");

        assertThatThrownBy(() -> remote.query("SELECT * FROM lake.hr.people"))
                .hasRootCauseMessage("The storage is down");
    }
}
