package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.Location;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Gives the store and the credentials for each of a table's files. It travels in the job graph, and any thread may call it. */
@Internal
public interface ObjectStores extends Serializable {
    ObjectStore storeOf(Location file) throws IOException;

    /** Returns the store with newer credentials than those that it has just refused, or null if there are no others. */
    @Nullable ObjectStore renew(Location file, ObjectStore refused) throws IOException;
}
