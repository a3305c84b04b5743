package io.flinkdelta.services.storage;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.net.URI;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The SDK's clients. A client has no thread and no credentials, so all tables of an endpoint share it, and it needs no closing. */
final class S3Clients {
    /** Requests are bounded by their callers' threads. A smaller pool would only make them queue. */
    private static final int MAX_CONNECTIONS = 1000;

    private static final LoadingCache<S3Endpoint, S3Client> CLIENTS =
            Caffeine.newBuilder().maximumSize(100).executor(Runnable::run).build(S3Clients::create);

    private S3Clients() {}

    static S3Client of(S3Endpoint endpoint) {
        return CLIENTS.get(endpoint);
    }

    private static S3Client create(S3Endpoint endpoint) {
        URI uri = endpoint.uri();
        String region = endpoint.region();
        Boolean usesPathStyle = endpoint.usesPathStyle();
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
