package io.flinkdelta.services.storage;

import java.io.Serializable;
import java.net.URI;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Where an S3 service is. Each part is null if it has not been given.
 *
 * @param uri null for AWS
 * @param usesPathStyle whether the bucket is part of the path rather than of the host name
 */
@Internal
public record S3Endpoint(
        @Nullable URI uri,
        @Nullable String region,
        @Nullable Boolean usesPathStyle) implements Serializable {

    /** Fills in the parts that this endpoint lacks. */
    public S3Endpoint orElse(S3Endpoint other) {
        return new S3Endpoint(
                uri != null ? uri : other.uri,
                region != null ? region : other.region,
                usesPathStyle != null ? usesPathStyle : other.usesPathStyle);
    }
}
