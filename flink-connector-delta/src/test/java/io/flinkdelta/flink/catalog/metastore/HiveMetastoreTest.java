package io.flinkdelta.flink.catalog.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.services.hive.HiveClient;
import io.flinkdelta.services.hive.HiveTable;
import io.flinkdelta.services.http.CatalogServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiveMetastoreTest {
    private static final String LOCATION = "s3a://key:hunter2@lake/orders";

    private record OneTable(HiveTable table) implements HiveClient {
        @Override
        public CatalogServer server() {
            throw new AssertionError("No error should be worded");
        }

        @Override
        public List<String> databases() {
            return List.of("shop");
        }

        @Override
        public Optional<String> databaseComment(String database) {
            return Optional.of("");
        }

        @Override
        public List<HiveTable> tables(String database) {
            return List.of(table);
        }

        @Override
        public Optional<HiveTable> findTable(String database, String name) {
            return Optional.of(table);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableIsDeclaredWithoutThePasswordOfItsLocationAndReadWithIt(boolean allowsOutsidePaths) throws IOException {
        HiveTable table =
                new HiveTable("orders", "EXTERNAL_TABLE", "", Map.of("table_type", "delta"), LOCATION, "", Map.of());
        Metastore metastore = new HiveMetastore(new OneTable(table), allowsOutsidePaths);

        Metastore.Entry entry = metastore.find("shop", "orders").get(0);

        assertThat(entry.option()).isEqualTo(Map.entry("path", "s3a://lake/orders"));
        assertThat(metastore.admit(Map.ofEntries(entry.option()), () -> Optional.of(entry)))
                .isEqualTo(Map.of("path", LOCATION));
    }
}
