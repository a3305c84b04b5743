package io.flinkdelta.services.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.RetryPolicy;
import io.flinkdelta.services.http.CatalogServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TBinaryProtocol;
import shaded.parquet.org.apache.thrift.protocol.TMessage;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** The end-to-end tests use a real Hive 2.3. This fake stands for the versions before it, which lack the newer calls. */
@Timeout(60)
class ThriftHiveClientTest {
    private static final ThriftStruct TABLE = ThriftStruct.of("orders");

    /** Ends with an exception when the socket is closed. */
    private static Void serve(ServerSocket server) throws IOException, TException {
        while (true) {
            try (Socket socket = server.accept()) {
                TProtocol protocol =
                        new TBinaryProtocol(new TIOStreamTransport(socket.getInputStream(), socket.getOutputStream()));
                String method = protocol.readMessageBegin().name;
                ThriftStruct arguments = ThriftStruct.read(protocol);
                Map<Integer, Object> result = switch (method) {
                    case "get_all_tables" -> Map.of(0, List.of("orders"));
                    case "get_table_objects_by_name" -> Map.of(0, List.of(TABLE));
                    case "get_table" ->
                        switch (arguments.text(2)) {
                            case "orders" -> Map.of(0, TABLE);
                            case "private" -> Map.of(1, ThriftStruct.of("Permission denied"));
                            default -> Map.of(2, ThriftStruct.of("No such table"));
                        };
                    default -> Map.of(1, "Invalid method name", 2, 1);
                };
                protocol.writeMessageBegin(new TMessage(method, (byte) (method.endsWith("_req") ? 3 : 2), 0));
                new ThriftStruct(result).write(protocol);
            }
        }
    }

    @Test
    void anOlderMetastoreIsAskedWithItsOwnCalls() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(new FutureTask<>(() -> serve(server))).start();
            RequestRunner requests =
                    new RequestRunner(new RetryPolicy(0, Duration.ofMillis(1), 2, null), Duration.ofSeconds(30));
            HiveClient client = new ThriftHiveClient(List.of(
                    new CatalogServer("Hive", URI.create("thrift://127.0.0.1:" + server.getLocalPort()), requests)));

            assertThat(client.tables("shop")).extracting(HiveTable::name).containsExactly("orders");
            assertThat(client.findTable("shop", "orders")).map(HiveTable::name).contains("orders");
            assertThat(client.findTable("shop", "absent")).isEmpty();
            assertThat(catchThrowable(() -> client.findTable("shop", "private")))
                    .hasMessageContaining("the table shop.private with an error: Permission denied");
        }
    }
}
