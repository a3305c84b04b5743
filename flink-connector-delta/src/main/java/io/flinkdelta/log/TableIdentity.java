package io.flinkdelta.log;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Metadata;
import io.flinkdelta.storage.Location;
import org.apache.flink.annotation.Internal;

/**
 * A version, and the table id that it had. A log in which it has another is another table's. The id alone would not do:
 * {@code REPLACE TABLE} gives a table a new one, and its log goes on.
 */
@Internal
public record TableIdentity(long version, String tableId) {

    /** Takes the metadata that the log now has for the version that a query was planned on. */
    public void check(Location table, Metadata found) {
        if (!found.id().equals(tableId)) {
            throw new DeltaReadException(
                    table.toString(),
                    ("The query was planned for table id %s, but version %d has id %s: the table was"
                                    + " dropped and created again. Submit the query again. If this recurs, the checksum"
                                    + " file is a leftover: set 'log.checksum.enabled' to 'false'.")
                            .formatted(tableId, version, found.id()));
        }
    }
}
