/** The {@link io.flinkdelta.common.io.FileIO} that reads S3, Azure and Google Cloud Storage itself, with one table's credentials. Flink's file systems have only the credentials of the cluster. */
package io.flinkdelta.services.storage;
