package io.flinkdelta.delta.scan;

import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;

/** Gives several scans of a table the same newest version. In SQL, the scope is one statement. */
@Internal
public interface VersionScope {
    /**
     * Returns the version that counts as the table's newest. The look-up is called only if this scope has none for the
     * table yet.
     */
    long newestVersion(DeltaTable table, SupplierWithException<Long, IOException> lookUp) throws IOException;
}
