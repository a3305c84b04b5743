package io.flinkdelta.services.storage;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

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
    public static final S3Endpoint UNSET = new S3Endpoint(null, null, null);

    /** Requests are bounded by their callers' threads. A smaller pool would only make them queue. */
    private static final int MAX_CONNECTIONS = 1000;

    /** A client has no thread and no credentials, so all tables share it, and it needs no closing. */
    private static final LoadingCache<S3Endpoint, S3Client> CLIENTS =
            Caffeine.newBuilder().maximumSize(100).executor(Runnable::run).build(S3Endpoint::newClient);

    /** Fills in the parts that this endpoint lacks. */
    public S3Endpoint orElse(S3Endpoint other) {
        return new S3Endpoint(
                uri != null ? uri : other.uri,
                region != null ? region : other.region,
                usesPathStyle != null ? usesPathStyle : other.usesPathStyle);
    }

    S3Client client() {
        return CLIENTS.get(this);
    }

    private S3Client newClient() {
        // The SDK's default would ask the instance's metadata, which takes seconds to fail outside AWS.
        String firstRegion = region != null
                ? region
                : SdkSystemSetting.AWS_REGION.getStringValue().orElse(Region.US_EAST_1.id());
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(MAX_CONNECTIONS)
                        .connectionTimeout(Duration.ofSeconds(10))
                        .useIdleConnectionReaper(false))
                .region(Region.of(firstRegion))
                .crossRegionAccessEnabled(uri == null)
                .forcePathStyle(usesPathStyle != null ? usesPathStyle : uri != null)
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                // The table's retry policy also covers a body that breaks off. Two policies would multiply.
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()));
        return (uri == null ? builder : builder.endpointOverride(uri)).build();
    }
}
