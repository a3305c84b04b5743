package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.Location;
import java.io.Serializable;
import java.net.URI;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Where the options say that each kind of store is. Null stands for the vendor's own service. */
@Internal
public record StoreEndpoints(
        S3Endpoint s3, @Nullable URI azure, @Nullable URI gcs) implements Serializable {
    /** Whether this package can read the location, given credentials. */
    public static boolean isObjectStore(Location location) {
        return location.isOnS3() || AzureStore.serves(location) || GcsStore.serves(location);
    }
}
