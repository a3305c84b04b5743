package io.flinkdelta.services.storage;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.common.io.ServiceException.Kind;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * S3, through the AWS SDK. By itself it serves a table that has its own {@code s3.*} options.
 *
 * @param keys null for the credentials of the environment
 */
@Internal
public record S3Store(S3Endpoint endpoint, @Nullable AwsKeys keys) implements ObjectStore, ObjectStores {
    @Override
    public ObjectStore storeOf(Location file) {
        return this;
    }

    @Override
    public @Nullable ObjectStore renew(Location file, ObjectStore refused) {
        return null;
    }

    @Override
    public @Nullable FileInfo head(Location file) throws IOException {
        ObjectName name = ObjectName.of(file);
        AwsCredentials credentials = AwsKeys.resolve(keys, "s3");
        try {
            HeadObjectResponse found = S3Clients.of(endpoint)
                    .headObject(request ->
                            request.bucket(name.bucket()).key(name.key()).overrideConfiguration(signedBy(credentials)));
            return new FileInfo(
                    file.name(), found.contentLength(), found.lastModified().toEpochMilli());
        } catch (S3Exception e) {
            if (isAbsent(file, e, credentials)) {
                return null;
            }
            throw failure(file, e, credentials);
        }
    }

    @Override
    public @Nullable ObjectRange get(Location file, long from, int length) throws IOException {
        ObjectName name = ObjectName.of(file);
        AwsCredentials credentials = AwsKeys.resolve(keys, "s3");
        try (ResponseInputStream<GetObjectResponse> body = S3Clients.of(endpoint)
                .getObject(request -> request.bucket(name.bucket())
                        .key(name.key())
                        .range(ObjectRange.header(from, length))
                        .overrideConfiguration(signedBy(credentials)))) {
            return ObjectRange.of(from, length, body.response().contentRange(), readAll(body, length));
        } catch (S3Exception e) {
            if (e.statusCode() == 416) {
                return null;
            }
            throw isAbsent(file, e, credentials)
                    ? new FileNotFoundException(file.toString())
                    : failure(file, e, credentials);
        }
    }

    /** Allocates the array once, if the response has no more bytes than were asked for. */
    private static byte[] readAll(ResponseInputStream<GetObjectResponse> body, int asked) throws IOException {
        Long length = body.response().contentLength();
        if (length == null || length > asked) {
            return body.readAllBytes();
        }
        byte[] bytes = new byte[length.intValue()];
        new DataInputStream(body).readFully(bytes);
        return bytes;
    }

    /**
     * AWS answers 403 for a missing key if the policy allows listing only below a prefix, as vended policies do. A listing
     * then tells a missing key from a denied one.
     */
    private boolean isAbsent(Location file, S3Exception failure, AwsCredentials credentials) throws ServiceException {
        if (failure.statusCode() != 403) {
            return failure.statusCode() == 404 && !(failure instanceof NoSuchBucketException);
        }
        ObjectName name = ObjectName.of(file);
        try {
            return S3Clients.of(endpoint)
                    .listObjectsV2Paginator(request -> request.bucket(name.bucket())
                            .prefix(name.key())
                            .maxKeys(1)
                            .overrideConfiguration(signedBy(credentials)))
                    .contents()
                    .stream()
                    .limit(1)
                    .noneMatch(first -> first.key().equals(name.key()));
        } catch (S3Exception e) {
            throw failure(file, e, credentials);
        }
    }

    @Override
    public Page list(Location folder, String after, String page) throws IOException {
        ObjectName name = ObjectName.of(folder);
        AwsCredentials credentials = AwsKeys.resolve(keys, "s3");
        try {
            ListObjectsV2Response listed = S3Clients.of(endpoint)
                    .listObjectsV2(request -> request.bucket(name.bucket())
                            .prefix(name.prefix())
                            .delimiter("/")
                            .startAfter(after.isEmpty() ? null : name.prefix() + after)
                            .continuationToken(page.isEmpty() ? null : page)
                            .overrideConfiguration(signedBy(credentials)));
            if (listed.isTruncated() == null || (listed.isTruncated() && listed.nextContinuationToken() == null)) {
                throw new IOException("The store has not said where its listing of " + folder
                        + " ends. Check that 's3.endpoint' is an S3 server");
            }
            return new Page(
                    listed.contents().stream()
                            .map(file -> new FileInfo(
                                    name.relativize(file.key()),
                                    file.size(),
                                    file.lastModified().toEpochMilli()))
                            .toList(),
                    listed.commonPrefixes().stream()
                            .map(found -> name.relativize(found.prefix()))
                            .toList(),
                    listed.isTruncated() ? listed.nextContinuationToken() : "");
        } catch (S3Exception e) {
            throw failure(folder, e, credentials);
        }
    }

    private static AwsRequestOverrideConfiguration signedBy(AwsCredentials credentials) {
        return AwsRequestOverrideConfiguration.builder()
                .credentialsProvider(StaticCredentialsProvider.create(credentials))
                .build();
    }

    private static ServiceException failure(Location target, S3Exception failure, AwsCredentials credentials) {
        // The SDK has corrected its clock after a skew, so the next attempt can succeed.
        Kind kind = failure.isThrottlingException()
                ? Kind.THROTTLED
                : failure.isClockSkewException() ? Kind.UNAVAILABLE : Kind.ofHttpStatus(failure.statusCode());
        String reason = Stream.of(
                        failure.awsErrorDetails().errorCode(),
                        failure.awsErrorDetails().errorMessage())
                .filter(Objects::nonNull)
                .collect(joining(": "));
        return new ServiceException(
                kind, StoreErrors.describe(target, failure.statusCode(), AwsKeys.hideIn(reason, credentials)));
    }
}
