package io.flinkdelta.services.hive;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.http.CatalogServer;
import io.flinkdelta.services.http.Http;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TBinaryProtocol;
import shaded.parquet.org.apache.thrift.protocol.TMessage;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * The Hive Metastore, through Thrift's binary protocol without SASL or TLS. The numbers are the field ids of
 * {@code hive_metastore.thrift}. Each call has its own connection, so any thread may make one.
 *
 * @param servers the replicas, which are tried in order
 */
@Internal
public record ThriftHiveClient(List<CatalogServer> servers) implements HiveClient {
    private static final byte CALL = 1;
    private static final byte EXCEPTION = 3;
    private static final int UNKNOWN_METHOD = 1;
    private static final int TABLES_PER_CALL = 100;

    /** Hive 3 refuses to describe an insert-only table to a client that does not claim this capability. */
    private static final ThriftStruct CAPABILITIES = ThriftStruct.of(List.of(2));

    /** A call's result is in field 0, and each of its declared exceptions has another field. */
    private record Reply(CatalogServer server, String subject, boolean isUnknownMethod, ThriftStruct result) {
        ThriftStruct checked() throws ServiceException {
            if (!result.fields().containsKey(0)) {
                String message = result.fields().keySet().stream()
                        .map(id -> result.text(id) + result.struct(id).text(1))
                        .collect(joining());
                throw new ServiceException(
                        ServiceException.Kind.REFUSED,
                        "%s has answered a request for %s with an error: %s. Check the metastore's log, and this client's privileges."
                                .formatted(server, subject, Http.quote(message)));
            }
            return result;
        }

        Optional<ThriftStruct> unlessAbsent(int noSuchObjectField) throws ServiceException {
            return result.fields().get(noSuchObjectField) instanceof ThriftStruct
                    ? Optional.empty()
                    : Optional.of(checked().struct(0));
        }
    }

    @Override
    public CatalogServer server() {
        return servers.get(0);
    }

    @Override
    public List<String> databases() throws IOException {
        return call("the databases", "get_all_databases").checked().list(0, String.class);
    }

    @Override
    public Optional<String> databaseComment(String database) throws IOException {
        return call("the database " + database, "get_database", database)
                .unlessAbsent(1)
                .map(found -> found.text(2));
    }

    /** The calls that end in {@code _req} came with Hive 2.3, and Hive 4 has removed the others. */
    @Override
    public List<HiveTable> tables(String database) throws IOException {
        String subject = "the tables of " + database;
        List<String> names = call(subject, "get_all_tables", database).checked().list(0, String.class);
        List<ThriftStruct> tables = new ArrayList<>();
        for (int from = 0; from < names.size(); from += TABLES_PER_CALL) {
            List<String> batch = names.subList(from, Math.min(from + TABLES_PER_CALL, names.size()));
            Reply reply =
                    call(subject, "get_table_objects_by_name_req", ThriftStruct.of(database, batch, CAPABILITIES));
            tables.addAll(
                    reply.isUnknownMethod()
                            ? call(subject, "get_table_objects_by_name", database, batch)
                                    .checked()
                                    .list(0, ThriftStruct.class)
                            : reply.checked().struct(0).list(1, ThriftStruct.class));
        }
        return tables.stream().map(ThriftHiveClient::toTable).toList();
    }

    @Override
    public Optional<HiveTable> findTable(String database, String table) throws IOException {
        String subject = "the table " + database + "." + table;
        Reply reply = call(subject, "get_table_req", ThriftStruct.of(database, table, CAPABILITIES));
        Optional<ThriftStruct> found = reply.isUnknownMethod()
                ? call(subject, "get_table", database, table).unlessAbsent(2)
                : reply.unlessAbsent(2).map(result -> result.struct(1));
        return found.map(ThriftHiveClient::toTable);
    }

    private static HiveTable toTable(ThriftStruct table) {
        ThriftStruct storage = table.struct(7);
        Map<String, String> parameters = table.map(9);
        return new HiveTable(
                table.text(1),
                table.text(12),
                parameters.getOrDefault("comment", ""),
                parameters,
                storage.text(2),
                storage.text(3),
                storage.struct(7).map(3));
    }

    private Reply call(String subject, String method, Object... arguments) throws IOException {
        for (int i = 0; ; i++) {
            CatalogServer server = servers.get(i);
            try {
                return server.call(subject, () -> exchange(server, subject, method, ThriftStruct.of(arguments)));
            } catch (ServiceException e) {
                if (i == servers.size() - 1) {
                    throw e;
                }
            }
        }
    }

    private static Reply exchange(CatalogServer server, String subject, String method, ThriftStruct arguments)
            throws IOException {
        int timeout =
                (int) Math.min(Integer.MAX_VALUE, server.requests().timeout().toMillis());
        try (Socket socket = new Socket()) {
            socket.connect(
                    new InetSocketAddress(server.uri().getHost(), server.uri().getPort()), timeout);
            socket.setSoTimeout(timeout);
            TProtocol protocol = new TBinaryProtocol(
                    new TIOStreamTransport(
                            new BufferedInputStream(socket.getInputStream()),
                            new BufferedOutputStream(socket.getOutputStream())),
                    true,
                    true);
            protocol.writeMessageBegin(new TMessage(method, CALL, 0));
            arguments.write(protocol);
            protocol.writeMessageEnd();
            protocol.getTransport().flush();
            boolean isFailure = protocol.readMessageBegin().type == EXCEPTION;
            ThriftStruct result = ThriftStruct.read(protocol);
            return new Reply(
                    server, subject, isFailure && Objects.equals(result.fields().get(2), UNKNOWN_METHOD), result);
        } catch (TException e) {
            if (e.getCause() instanceof SocketTimeoutException slow) {
                throw slow;
            }
            throw new ServiceException(
                    ServiceException.Kind.UNAVAILABLE,
                    "%s has given no Thrift answer to a request for %s (%s). Check that 'uri' is a metastore's port. One that needs Kerberos or TLS cannot be used."
                            .formatted(server, subject, e.getMessage()));
        }
    }
}
