//! The table's client, which every request uses several times.

use aws_runtime::invocation_id::InvocationIdInterceptor;
use aws_runtime::request_info::RequestInfoInterceptor;
use aws_runtime::user_agent::UserAgentInterceptor;
use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::interceptors::BeforeSerializationInterceptorContextRef;
use aws_sdk_dynamodb::config::{Builder, ConfigBag, Intercept, StalledStreamProtectionConfig};
use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::interceptors::disable_interceptor;
use aws_types::SdkConfig;

pub fn client(config: &SdkConfig) -> Client {
    let config = Builder::from(config)
        // An attempt's time is up before a stall would be noticed.
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled())
        .interceptor(WithoutStatistics);
    Client::from_conf(config.build())
}

/// Leaves out the headers that only tell AWS how its SDK is used. Making and signing them is a
/// tenth of a call's work.
#[derive(Debug)]
struct WithoutStatistics;

impl Intercept for WithoutStatistics {
    fn name(&self) -> &'static str {
        "WithoutStatistics"
    }

    fn read_before_execution(
        &self,
        _: &BeforeSerializationInterceptorContextRef<'_>,
        settings: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        (settings.interceptor_state())
            .store_put(disable_interceptor::<UserAgentInterceptor>(self.name()))
            .store_put(disable_interceptor::<RequestInfoInterceptor>(self.name()))
            .store_put(disable_interceptor::<InvocationIdInterceptor>(self.name()));
        Ok(())
    }
}
