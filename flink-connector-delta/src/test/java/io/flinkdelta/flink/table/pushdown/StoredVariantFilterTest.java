package io.flinkdelta.flink.table.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Version 0.1.0 left {@code VARIANT_GET} to Flink, so its jobs have one more operator, and Flink derives other ids for their state. */
@ExtendWith(SharedCluster.class)
class StoredVariantFilterTest {
    /** Version 0.1.0 stored it after version 2 of the table, when the count was 2. */
    private static final Path SAVEPOINT =
            Path.of("src/test/state/variant-filter-v3").toAbsolutePath();

    private static final String QUERY =
            "SELECT COUNT(*), SUM(id) FROM t WHERE VARIANT_GET(v, '$.usr.name', 'STRING') = 'Ann'";

    @Test
    void theUpgradeStepRestoresItsSavepoint() {
        Path table = Tables.named("spark-variant-shredded");
        Sql restored = Sql.streaming()
                .set("execution.state-recovery.path", SAVEPOINT.toString())
                .set("parallelism.default", "1")
                .run("LOAD MODULE delta")
                .declare(table, "id BIGINT, v VARIANT", "scan.ending-version=6", "scan.skipping.enabled=false");

        List<Sql.Changed> changes = restored.changes(QUERY);

        assertThat(changes.get(0)).isEqualTo(new Sql.Changed(RowKind.UPDATE_BEFORE, List.of(2L, 100L)));
        assertThat(changes.get(changes.size() - 1).values())
                .isEqualTo(Sql.batch()
                        .run("LOAD MODULE delta")
                        .declare(table, "id BIGINT, v VARIANT")
                        .values(QUERY)
                        .get(0));
    }
}
