package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.util.function.ThrowingConsumer;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** Registers tables in a new database of the real Hive Metastore, or of moto's Glue. */
final class Registrar {
    private final String metastore;
    private final String database = "shop_" + UUID.randomUUID().toString().substring(0, 8);

    /** Takes "hive" or "glue". */
    Registrar(String metastore) throws Exception {
        this.metastore = metastore;
        if (metastore.equals("hive")) {
            hive(client -> client.create_database(new Database(database, "What we sell", null, Map.of())));
        } else {
            glue("CreateDatabase", Map.of("DatabaseInput", Map.of("Name", database, "Description", "What we sell")));
        }
    }

    String database() {
        return database;
    }

    int port() {
        return Integer.parseInt(System.getenv("TEST_" + metastore.toUpperCase(Locale.ROOT) + "_PORT"));
    }

    /** Like Spark, it gives each table one dummy column. */
    void register(
            String name,
            String type,
            String location,
            String inputFormat,
            Map<String, String> serde,
            Map<String, String> parameters)
            throws Exception {
        if (metastore.equals("hive")) {
            StorageDescriptor storage = new StorageDescriptor();
            storage.setCols(List.of(new FieldSchema("col", "array<string>", "from deserializer")));
            storage.setLocation(location);
            storage.setInputFormat(inputFormat);
            storage.setSerdeInfo(new SerDeInfo(name, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", serde));
            Table table = new Table(name, database, "tests", 0, 0, 0, storage, List.of(), parameters, null, null, type);
            hive(client -> client.create_table(table));
        } else {
            Map<String, Object> storage =
                    Map.of("Location", location, "InputFormat", inputFormat, "SerdeInfo", Map.of("Parameters", serde));
            glue(
                    "CreateTable",
                    Map.of(
                            "DatabaseName",
                            database,
                            "TableInput",
                            Map.of(
                                    "Name",
                                    name,
                                    "TableType",
                                    type,
                                    "StorageDescriptor",
                                    storage,
                                    "Parameters",
                                    parameters)));
        }
    }

    void drop(String name) throws Exception {
        if (metastore.equals("hive")) {
            hive(client -> client.drop_table(database, name, false));
        } else {
            glue("DeleteTable", Map.of("DatabaseName", database, "Name", name));
        }
    }

    private void hive(ThrowingConsumer<ThriftHiveMetastore.Client, Exception> call) throws Exception {
        try (TSocket socket = new TSocket("127.0.0.1", port())) {
            socket.open();
            call.accept(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
        }
    }

    /** Moto takes the service and the region from the signature's scope, and does not check the rest. */
    private void glue(String action, Map<String, Object> body) throws Exception {
        Headers headers = new Headers();
        headers.add("X-Amz-Target", "AWSGlue." + action);
        headers.add("Content-Type", "application/x-amz-json-1.1");
        headers.add(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=test-key/20260101/eu-west-1/glue/aws4_request, SignedHeaders=host, Signature=0");
        MockServer.Response response =
                new MockServer.Request("POST", "/", headers, UnityServer.JSON.writeValueAsString(body)).forward(port());
        assertThat(response.status()).as(response.body()).isEqualTo(200);
    }
}
