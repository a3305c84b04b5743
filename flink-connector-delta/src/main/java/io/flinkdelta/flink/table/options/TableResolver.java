package io.flinkdelta.flink.table.options;

import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Finds the table that a set of options names. It may ask a catalog service, and each call asks again. */
@Internal
public interface TableResolver {
    DeltaTable resolve() throws IOException;
}
