package io.flinkdelta.services.hive;

import io.flinkdelta.services.http.CatalogServer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/** Reads the databases and tables of a service with Hive's model. Names are in lower case, as the services store them. */
@Internal
public interface HiveClient {
    /** Names the service in errors. */
    CatalogServer server();

    List<String> databases() throws IOException;

    /** Returns the database's comment, which may be empty, or nothing if there is no such database. */
    Optional<String> databaseComment(String database) throws IOException;

    /** Returns the tables of all formats. */
    List<HiveTable> tables(String database) throws IOException;

    Optional<HiveTable> findTable(String database, String table) throws IOException;
}
