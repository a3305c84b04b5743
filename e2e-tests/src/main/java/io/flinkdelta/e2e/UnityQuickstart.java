package io.flinkdelta.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Streams a catalog-managed table from MinIO through Unity Catalog, on a cluster that has only the connector's jar. */
public final class UnityQuickstart {
    private static final long LAST_VERSION = 3;

    private UnityQuickstart() {}

    /** Takes the folder of Flink's jars, and the local table whose commits are made again. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean succeeded;
        try (UnityServer unity = new UnityServer()) {
            ManagedTable orders = new ManagedTable(unity, "orders", Path.of(arguments[1])).ratify(1);
            System.out.printf(
                    "-- %s is a managed table. Version 1 is ratified, and not published.%n", orders.location());
            String ddl = """
                    CREATE CATALOG uc WITH (
                      'type' = 'delta', 'metastore' = 'unity',
                      'uri' = 'http://127.0.0.1:%d', 'unity.catalog' = '%s'
                    );""".formatted(UnityServer.port(), unity.catalog());
            String query = """
                    SELECT order_id, `day`, total FROM uc.shop.orders
                    /*+ OPTIONS('scan.on-change' = 'changelog', 'scan.ending-version' = '%d') */""".formatted(LAST_VERSION);
            String token = UnityServer.token(unity.createReader("orders"), Duration.ofHours(1));
            Installation flink = new Installation(
                    Installation.of(Path.of(arguments[0])).lib(),
                    List.of(),
                    Map.of("delta.secrets.127.0.0.1.unity.token", token));
            succeeded = Quickstart.run(
                    flink,
                    "",
                    ddl,
                    query,
                    Quickstart.onFirstRow(2, LAST_VERSION, "has the catalog ratify", orders::ratify));
        }
        System.exit(succeeded ? 0 : 1);
    }
}
