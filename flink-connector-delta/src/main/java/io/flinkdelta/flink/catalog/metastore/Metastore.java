package io.flinkdelta.flink.catalog.metastore;

import io.flinkdelta.common.io.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;

/** Knows which databases and Delta tables exist, and where each table is. A table's schema always comes from its log. */
@Internal
public interface Metastore {
    /**
     * What a metastore knows of a table.
     *
     * @param option the table option that names it, which is its path or its name in Unity Catalog
     * @param root where it is. A table that is created again under the same name may be elsewhere
     * @param comment empty if the metastore has none
     */
    record Entry(Map.Entry<String, String> option, Location root, String comment, Map<String, String> columnComments) {}

    /** Fails unless the metastore is there. */
    void check() throws IOException;

    List<String> databases() throws IOException;

    /** Returns the database's comment, which may be empty, or nothing if there is no such database. */
    Optional<String> databaseComment(String database) throws IOException;

    /** Lists only the Delta tables. */
    List<String> tables(String database) throws IOException;

    /** Returns every Delta table that has this name. Fails if the name is that of a table of another format. */
    List<Entry> find(String database, String name) throws IOException;

    /** Whether a name always stands for the same path, so that it need not be looked up again. */
    boolean hasFixedPaths();

    /**
     * Checks that a table's options, which a hint may have changed, still name a table of this metastore.
     *
     * @param declared looks up what the table's name stands for
     * @return the options to read it with
     */
    Map<String, String> admit(Map<String, String> options, SupplierWithException<Optional<Entry>, IOException> declared)
            throws IOException;
}
