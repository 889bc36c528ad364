AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Senn lets AI agents work with a Swiss farm's workspace.

Parameters:
  Architecture:
    Description: The functions' processor. Give `sam build` and `sam deploy` the same.
    Type: String
    AllowedValues: [arm64, x86_64]
    Default: arm64
  AnswerPrice:
    Description: Credits for an answer or a refusal.
    Type: String
    AllowedPattern: &price "[0-9]{1,9}"
    Default: "1"
  ReportPrice:
    Description: Credits for a research report.
    Type: String
    AllowedPattern: *price
    Default: "10"
  DocumentPrice:
    Description: Credits for an ingested document.
    Type: String
    AllowedPattern: *price
    Default: "1"
  Model:
    Description: The language model, as bedrock:ID, anthropic:NAME or openai:NAME; or none.
    Type: String
    AllowedPattern: none|bedrock:[a-z0-9.:-]+|(anthropic|openai):\S+
    Default: &usual-model bedrock:eu.anthropic.claude-sonnet-5-5
  ModelUrl:
    Description: The address of an OpenAI-compatible server, such as https://host/v1.
    Type: String
    Default: ""
  ModelKeySecretArn:
    Description: The whole ARN of the secret whose string is the model's API key. Bedrock has none.
    Type: String
    AllowedPattern: "|arn:[a-z-]+:secretsmanager:[^*?]+"
    Default: ""
  TrainingWorkers:
    Description: The most training workers at once, so that an upload leaves concurrency for requests.
    Type: Number
    MinValue: 2
    MaxValue: 1000
    Default: 4
  ResearchWorkers:
    Description: The most reports that are written at once.
    Type: Number
    MinValue: 2
    MaxValue: 1000
    Default: 2
  AllowedHosts:
    Description: Hosts that the gateway may call although their address is not public, separated by commas.
    Type: String
    Default: ""
  AllowedOrigins:
    Description: Sites whose pages may call the MCP URLs, like https://chat.example, separated by commas.
    Type: String
    AllowedPattern: "|[a-z-]+://[a-z0-9.-]+(:[0-9]{1,5})?(, ?[a-z-]+://[a-z0-9.-]+(:[0-9]{1,5})?)*"
    Default: ""
  AllowedCommands:
    Description: Programs that owners may run as MCP servers, separated by commas. Allowing npx or uvx allows any.
    Type: String
    Default: ""
  RunnerLayers:
    Description: The ARNs of up to five layer versions that hold those programs, separated by commas.
    Type: String
    AllowedPattern: "|arn:[^, ]+:[0-9]+(,arn:[^, ]+:[0-9]+){0,4}"
    Default: ""
  LogDays:
    Description: Days that logs are kept.
    Type: Number
    AllowedValues: [1, 7, 14, 30, 90, 180, 365]
    Default: 30
  RequestsPerSecond:
    Description: The most requests a second to each route, from all callers together. More get a 429.
    Type: Number
    MinValue: 1
    Default: 200
  RequestBurst:
    Description: The requests that a route takes at once, beyond that rate.
    Type: Number
    MinValue: 1
    Default: 400
  AlarmEmail:
    Description: An address that is told of alarms, once it has confirmed that it wants to be.
    Type: String
    AllowedPattern: '|[^@\s]+@[^@\s]+'
    Default: ""

Rules:
  PromptsStayInSwitzerlandAndTheEu:
    RuleCondition: !Equals [!Ref Model, *usual-model]
    Assertions:
      - Assert: !Contains
          - [eu-central-1, eu-central-2, eu-north-1, eu-south-1, eu-south-2, eu-west-1, eu-west-3]
          - !Ref AWS::Region
        AssertDescription: From this region prompts would leave Switzerland and the EU. Set Model to none or another.

Conditions:
  # A condition cannot take text apart. Every other provider needs an address or a key.
  UsesBedrock: !And
    - !Not [!Equals [!Ref Model, none]]
    - !Equals [!Ref ModelUrl, ""]
    - !Equals [!Ref ModelKeySecretArn, ""]
  HasModelKey: !Not [!Equals [!Ref ModelKeySecretArn, ""]]
  RunsCommands: !Not [!Equals [!Ref AllowedCommands, ""]]
  HasRunnerLayers: !Not [!Equals [!Ref RunnerLayers, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  HttpApi:
    # A token's rate limit is counted in a function. This bounds what a flood without a token can cost.
    DefaultRouteSettings: {ThrottlingRateLimit: !Ref RequestsPerSecond, ThrottlingBurstLimit: !Ref RequestBurst}
  Function:
    CodeUri: ../functions
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    MemorySize: 256
    Timeout: 29 # A request ends itself after 25 s, and API Gateway gives up after 30.
    Environment:
      Variables:
        SENN_TABLE: !Ref Table
        SENN_BUCKET: !Ref Bucket
        SENN_TRAINING_QUEUE: !Ref TrainingQueue
        SENN_RESEARCH_QUEUE: !Ref ResearchQueue
        SENN_REFRESH_QUEUE: !Ref RefreshQueue
        SENN_INBOX_QUEUE: !Ref InboxQueue
        SENN_RESULTS_QUEUE: !Ref ResultsQueue
        SENN_ANSWER_PRICE: !Ref AnswerPrice
        SENN_DOCUMENT_PRICE: !Ref DocumentPrice
        SENN_REPORT_PRICE: !Ref ReportPrice
        SENN_ALLOWED_ORIGINS: !Ref AllowedOrigins
        SENN_METRICS: &metrics !Sub Senn/${AWS::StackName}
        AWS_ENDPOINT_URL: "" # Empty means AWS. `sam local invoke` can set only what is declared here.

Outputs:
  ApiUrl:
    Description: The address of the agent API and the owner API.
    Value: !Sub https://${ServerlessHttpApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  InboxBucket:
    Description: The bucket that holds all files. An object put under inbox/WORKSPACE_ID/ is ingested.
    Value: !Ref Bucket
  TableName:
    Description: The table, for a point-in-time recovery.
    Value: !Ref Table
  ResultsQueueUrl:
    Description: The queue that tells how each object of the inbox has ended.
    Value: !Ref ResultsQueue
  OperatorKeySecretArn:
    Description: The secret whose string is the operator key.
    Value: !Ref OperatorKey
  GatewayKeySecretArn:
    Description: The secret whose string seals the gateway's secrets. Without it they cannot be read.
    Value: !Ref GatewayKey
  AlarmTopicArn:
    Description: The topic that every alarm tells when it begins and ends.
    Value: !Ref AlarmTopic

Resources:
  # Data. A test holds these equal to what `senn serve` creates.

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_group, AttributeType: S}
        - {AttributeName: due_time, AttributeType: "N"}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema: [{AttributeName: due_group, KeyType: HASH}, {AttributeName: due_time, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 35}
      SSESpecification: {SSEEnabled: true} # Under the account's key aws/dynamodb, whose use CloudTrail shows.

  # It keeps what is deleted for as long as the table's recovery reaches, whose items would otherwise name nothing.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    DependsOn: InboxQueuePolicy # S3 tries the queue when it is given the notification.
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      # For the console's uploads, under whatever domain. A PUT still needs its presigned URL.
      CorsConfiguration:
        CorsRules: [{AllowedOrigins: ["*"], AllowedMethods: [PUT], AllowedHeaders: [if-none-match]}]
      NotificationConfiguration:
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt InboxQueue.Arn
            Filter: {S3Key: {Rules: [{Name: prefix, Value: inbox/}]}}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, Prefix: inbox/, ExpirationInDays: 14,
             AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}}
          - {Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 35}, ExpiredObjectDeleteMarker: true}
  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Deny, Principal: "*", Action: "s3:*", Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"],
             Condition: {Bool: {aws:SecureTransport: "false"}}}

  TrainingQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 172800
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt TrainingDeadLetters.Arn, maxReceiveCount: 5}
  TrainingDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  ResearchQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 172800
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ResearchDeadLetters.Arn, maxReceiveCount: 5}
  ResearchDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  RefreshQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 172800
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt RefreshDeadLetters.Arn, maxReceiveCount: 5}
  RefreshDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  InboxQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 172800
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt InboxDeadLetters.Arn, maxReceiveCount: 5}
  InboxDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}
  # To name the bucket here would be a cycle. So any bucket of this account may send, and the worker takes only ours.
  InboxQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref InboxQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Principal: {Service: s3.amazonaws.com}, Action: sqs:SendMessage,
             Resource: !GetAtt InboxQueue.Arn, Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}}
  ResultsQueue:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  # Secrets Manager cannot put a prefix before what it generates, so that takes a second secret.
  OperatorKeySeed:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The random part of Senn's first operator key.
      GenerateSecretString: {PasswordLength: 48, ExcludePunctuation: true}
  OperatorKey:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Senn's operator key. A new value replaces the key within a minute.
      SecretString: !Sub "senn_operator_{{resolve:secretsmanager:${OperatorKeySeed}}}"

  # To change GenerateSecretString would make a new key, under which nothing that is stored can be read.
  GatewayKey:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Seals the assets, headers and variables of Senn's gateway. Do not change or rotate it.
      GenerateSecretString: {PasswordLength: 48, ExcludePunctuation: true}

  # Alarms. The metrics of Senn's own namespace are lines in the functions' logs.

  # It is not encrypted, as CloudWatch cannot use the key aws/sns. An alarm holds nothing of a workspace.
  AlarmTopic: {Type: AWS::SNS::Topic}
  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}
  TrainingDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: &dead A message failed five times and waits in a dead-letter queue.,
       Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible,
       Dimensions: [{Name: QueueName, Value: !GetAtt TrainingDeadLetters.QueueName}],
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: &tell [!Ref AlarmTopic], OKActions: *tell}
  ResearchDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *dead,
       Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible,
       Dimensions: [{Name: QueueName, Value: !GetAtt ResearchDeadLetters.QueueName}],
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  RefreshDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *dead,
       Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible,
       Dimensions: [{Name: QueueName, Value: !GetAtt RefreshDeadLetters.QueueName}],
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  InboxDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *dead,
       Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible,
       Dimensions: [{Name: QueueName, Value: !GetAtt InboxDeadLetters.QueueName}],
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  TrainingWorkerAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: &crash The function failed or ran out of time or memory.,
       Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref TrainingWorker}],
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  ResearchWorkerAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *crash,
       Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref ResearchWorker}],
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  RefreshWorkerAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *crash,
       Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref RefreshWorker}],
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  InboxWorkerAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *crash,
       Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref InboxWorker}],
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  SweeperAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: *crash,
       Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref Sweeper}],
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 0,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  FaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: Requests or jobs fail through no fault of their callers. The logs have the causes.,
       Namespace: *metrics, MetricName: Faults,
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 2,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: API Gateway answers 5xx. So it does too when a function is throttled or crashes.,
       Namespace: AWS/ApiGateway, MetricName: 5xx, Dimensions: [{Name: ApiId, Value: !Ref ServerlessHttpApi}],
       Statistic: Sum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold, Threshold: 4,
       TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  # Its period is the longest that the sweeper leaves a waiting job alone.
  StuckJobsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: A job has not ended half an hour after it was accepted.,
       Namespace: *metrics, MetricName: OverdueJobAge,
       Statistic: Maximum, Period: 1800, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold,
       Threshold: 1800, TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  StuckInboxAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: An object has waited in the inbox for half an hour.,
       Namespace: AWS/SQS, MetricName: ApproximateAgeOfOldestMessage,
       Dimensions: [{Name: QueueName, Value: !GetAtt InboxQueue.QueueName}],
       Statistic: Maximum, Period: 300, EvaluationPeriods: 1, ComparisonOperator: GreaterThanThreshold,
       Threshold: 1800, TreatMissingData: notBreaching, AlarmActions: *tell, OKActions: *tell}
  SilentSweeperAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      {AlarmDescription: The sweeper does not run. Lost jobs stay lost and deleted data stays stored.,
       Namespace: AWS/Lambda, MetricName: Invocations, Dimensions: [{Name: FunctionName, Value: !Ref Sweeper}],
       Statistic: Sum, Period: 900, EvaluationPeriods: 1, ComparisonOperator: LessThanThreshold, Threshold: 1,
       TreatMissingData: breaching, AlarmActions: *tell, OKActions: *tell}

  # Functions, each with its log group and its role. A test holds each role equal to the calls that its function
  # makes. IAM knows no transactions: their items count as PutItem, UpdateItem, DeleteItem and ConditionCheckItem.

  GuardPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Looks a credential up by counting a request against it, and cannot change what it may do.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike: {dynamodb:LeadingKeys: [CREDENTIAL#*]}
              ForAllValues:StringEquals: {dynamodb:Attributes: [pk, sk, rate_minute, rate_left]}
  BalancePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Debits and refunds a capped token.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # A charge also raises a counter. That is one transaction, so one statement covers both.
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike: {dynamodb:LeadingKeys: [BALANCE#*, COUNTER#*]}
              ForAllValues:StringEquals:
                dynamodb:Attributes: [pk, sk, credits_left, format, stamp, ttl, hour, subject, n0, n1, n2, n3]

  AgentApiPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Serves every operation of the agent API.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
             Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
          - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
             Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
               BALANCE#*, REPLAY#*, MESSAGE#*, DOCUMENT#*, FILE#*, REPORT#*, HEAD#*]}}}
          - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
             Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [DOCUMENT#*, FILE#*, COUNTER#*]}}}
          - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
             Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
               LEDGER#*, REPLAY#*, MESSAGE#*, DOCUMENT#*, FILE#*, REPORT#*, JOB#*, LITTER#*, HEAD#*, CHANGE#*]}}}
          - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
             Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*, LITTER#*]}}}
          - {Effect: Allow, Action: s3:GetObject,
             Resource: [!Sub "${Bucket.Arn}/texts/*", !Sub "${Bucket.Arn}/segments/*",
                        !Sub "${Bucket.Arn}/records/*", !Sub "${Bucket.Arn}/reports/*"]}
          - {Effect: Allow, Action: s3:PutObject,
             Resource: [!Sub "${Bucket.Arn}/originals/*", !Sub "${Bucket.Arn}/records/*", !Sub "${Bucket.Arn}/changes/*"]}
          - {Effect: Allow, Action: sqs:SendMessage, Resource: [!GetAtt TrainingQueue.Arn, !GetAtt ResearchQueue.Arn]}

  BedrockPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: UsesBedrock
    Properties:
      Description: Asks the one model. Bedrock refuses a profile that could route outside Switzerland and the EU.
      Roles: &model-users
        [!Ref AskRole, !Ref McpRole, !Ref GatewayRole, !Ref ConsoleRole, !Ref ResearchWorkerRole, !Ref TrainingWorkerRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource:
              - &profile !Sub
                - arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${Id}
                - &model-id {Id: !Join ["", !Split ["bedrock:", !Ref Model]]}
              - !Sub ["arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${Id}", *model-id]
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource: # Not London, which is in AWS's "eu" but not in the EU.
              - !Sub arn:${AWS::Partition}:bedrock:eu-central-1::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:eu-central-2::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:eu-north-1::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:eu-south-1::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:eu-south-2::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:eu-west-1::foundation-model/*
              - !Sub arn:${AWS::Partition}:bedrock:eu-west-3::foundation-model/*
            Condition: {StringEquals: {bedrock:InferenceProfileArn: *profile}}
  ModelKeyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasModelKey
    Properties:
      Description: Reads the model's API key.
      Roles: *model-users
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref ModelKeySecretArn}]

  # The gateway reaches users' functions and state machines only as this role, with a workspace's id as the session's
  # tag. At call time nothing else compares the tags. An execution counts as having its state machine's.
  WorkspaceRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [sts:AssumeRole, sts:TagSession]
            Principal: {AWS: [!GetAtt GatewayRole.Arn, !GetAtt OwnerGatewayRole.Arn, !GetAtt RefreshWorkerRole.Arn]}
            Condition: {StringLike: {aws:RequestTag/senn:workspace: ws_*}}
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [lambda:GetFunctionConfiguration, lambda:ListTags, lambda:InvokeFunction]
                Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:*
                Condition: &tagged
                  StringEquals: {aws:ResourceTag/senn:workspace: "${aws:PrincipalTag/senn:workspace}"}
              - Effect: Allow
                Action: [states:ListTagsForResource, states:DescribeStateMachine, states:StartExecution]
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:*
                Condition: *tagged
              - Effect: Allow
                Action: states:DescribeExecution
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:*
                Condition: *tagged
  UpstreamPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Opens the gateway's secrets, and acts for a workspace.
      Roles: [!Ref GatewayRole, !Ref OwnerGatewayRole, !Ref RefreshWorkerRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref GatewayKey}
          - {Effect: Allow, Action: [sts:AssumeRole, sts:TagSession], Resource: !GetAtt WorkspaceRole.Arn}
  RunnerPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: RunsCommands
    Properties:
      Description: Has the runner run a command.
      Roles: [!Ref GatewayRole, !Ref RefreshWorkerRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt Runner.Arn}]

  Documents:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt DocumentsRole.Arn
      LoggingConfig: {LogGroup: !Ref DocumentsLogs}
      Events: # Written by tests/senn/generated/routes.rs.
        ListDocuments: {Type: HttpApi, Properties: {Method: GET, Path: /documents}}
        GetDocument: {Type: HttpApi, Properties: {Method: GET, Path: "/documents/{id}"}}
  DocumentsLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  DocumentsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: &lambda
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt DocumentsLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [DOCUMENT#*, FILE#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [DOCUMENT#*, FILE#*, COUNTER#*]}}}
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/texts/*"}

  Contacts:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt ContactsRole.Arn
      LoggingConfig: {LogGroup: !Ref ContactsLogs}
      MemorySize: &record-reader 1024 # Room for the largest collections, with those that they link to.
      Events: # Written by tests/senn/generated/routes.rs.
        ListContacts: {Type: HttpApi, Properties: {Method: GET, Path: /contacts}}
        GetContact: {Type: HttpApi, Properties: {Method: GET, Path: "/contacts/{id}"}}
  ContactsLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  ContactsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt ContactsLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: !Sub "${Bucket.Arn}/records/contacts/*"}

  Places:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt PlacesRole.Arn
      LoggingConfig: {LogGroup: !Ref PlacesLogs}
      MemorySize: *record-reader
      Events: # Written by tests/senn/generated/routes.rs.
        ListPlaces: {Type: HttpApi, Properties: {Method: GET, Path: /places}}
        GetPlace: {Type: HttpApi, Properties: {Method: GET, Path: "/places/{id}"}}
  PlacesLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  PlacesRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt PlacesLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/records/places/*",
                            !Sub "${Bucket.Arn}/records/contacts/*"]}

  Animals:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt AnimalsRole.Arn
      LoggingConfig: {LogGroup: !Ref AnimalsLogs}
      MemorySize: *record-reader
      Events: # Written by tests/senn/generated/routes.rs.
        ListAnimals: {Type: HttpApi, Properties: {Method: GET, Path: /animals}}
        GetAnimal: {Type: HttpApi, Properties: {Method: GET, Path: "/animals/{id}"}}
  AnimalsLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  AnimalsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt AnimalsLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/records/animals/*",
                            !Sub "${Bucket.Arn}/records/places/*"]}

  WorkItems:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt WorkItemsRole.Arn
      LoggingConfig: {LogGroup: !Ref WorkItemsLogs}
      MemorySize: *record-reader
      Events: # Written by tests/senn/generated/routes.rs.
        ListWorkItems: {Type: HttpApi, Properties: {Method: GET, Path: /work-items}}
        GetWorkItem: {Type: HttpApi, Properties: {Method: GET, Path: "/work-items/{id}"}}
  WorkItemsLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  WorkItemsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt WorkItemsLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/records/work-items/*",
                            !Sub "${Bucket.Arn}/records/contacts/*",
                            !Sub "${Bucket.Arn}/records/places/*",
                            !Sub "${Bucket.Arn}/records/animals/*"]}

  Listings:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt ListingsRole.Arn
      LoggingConfig: {LogGroup: !Ref ListingsLogs}
      MemorySize: *record-reader
      Events: # Written by tests/senn/generated/routes.rs.
        ListListings: {Type: HttpApi, Properties: {Method: GET, Path: /listings}}
        GetListing: {Type: HttpApi, Properties: {Method: GET, Path: "/listings/{id}"}}
  ListingsLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  ListingsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt ListingsLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/records/listings/*",
                            !Sub "${Bucket.Arn}/records/animals/*"]}

  Letters:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: collections}}
    Properties:
      Role: !GetAtt LettersRole.Arn
      LoggingConfig: {LogGroup: !Ref LettersLogs}
      MemorySize: *record-reader
      Events: # Written by tests/senn/generated/routes.rs.
        ListLetters: {Type: HttpApi, Properties: {Method: GET, Path: /letters}}
        GetLetter: {Type: HttpApi, Properties: {Method: GET, Path: "/letters/{id}"}}
  LettersLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  LettersRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt LettersLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*, FILE#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/records/letters/*",
                            !Sub "${Bucket.Arn}/records/contacts/*"]}

  Search:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: ask}}
    Properties:
      Role: !GetAtt SearchRole.Arn
      LoggingConfig: {LogGroup: !Ref SearchLogs}
      MemorySize: &index-reader 1769 # A whole processor, and room for a 512 MB index twice while it is fetched.
      Events: # Written by tests/senn/generated/routes.rs.
        Calendar: {Type: HttpApi, Properties: {Method: GET, Path: "/calendar/{secret}"}}
        ListTables: {Type: HttpApi, Properties: {Method: GET, Path: /tables}}
        Query: {Type: HttpApi, Properties: {Method: POST, Path: /query}}
        GetReleases: {Type: HttpApi, Properties: {Method: GET, Path: /releases}}
        GetAgenda: {Type: HttpApi, Properties: {Method: GET, Path: /agenda}}
        Search: {Type: HttpApi, Properties: {Method: GET, Path: /search}}
  SearchLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  SearchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt SearchLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [DOCUMENT#*]}}}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/segments/*", !Sub "${Bucket.Arn}/records/*"]}

  Ask:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: ask}}
    Properties:
      Role: !GetAtt AskRole.Arn
      LoggingConfig: {LogGroup: !Ref AskLogs}
      MemorySize: *index-reader
      Environment: &with-model
        Variables: {SENN_MODEL: !Ref Model, SENN_MODEL_URL: !Ref ModelUrl, SENN_MODEL_KEY_SECRET: !Ref ModelKeySecretArn}
      Events: # Written by tests/senn/generated/routes.rs.
        Ask: {Type: HttpApi, Properties: {Method: POST, Path: /chat/ask}}
  AskLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  AskRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt AskLogs.Arn}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [BALANCE#*, REPLAY#*, MESSAGE#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [LEDGER#*, REPLAY#*, MESSAGE#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/segments/*", !Sub "${Bucket.Arn}/records/*"]}

  # Apart from the lists, which so stay unable to change anything.
  Writes:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: ask}}
    Properties:
      Role: !GetAtt WritesRole.Arn
      LoggingConfig: {LogGroup: !Ref WritesLogs}
      MemorySize: *index-reader
      Events: # Written by tests/senn/generated/routes.rs.
        CreateContact: {Type: HttpApi, Properties: {Method: POST, Path: /contacts}}
        UpdateContact: {Type: HttpApi, Properties: {Method: PATCH, Path: "/contacts/{id}"}}
        CreatePlace: {Type: HttpApi, Properties: {Method: POST, Path: /places}}
        UpdatePlace: {Type: HttpApi, Properties: {Method: PATCH, Path: "/places/{id}"}}
        CreateAnimal: {Type: HttpApi, Properties: {Method: POST, Path: /animals}}
        UpdateAnimal: {Type: HttpApi, Properties: {Method: PATCH, Path: "/animals/{id}"}}
        CreateWorkItem: {Type: HttpApi, Properties: {Method: POST, Path: /work-items}}
        UpdateWorkItem: {Type: HttpApi, Properties: {Method: PATCH, Path: "/work-items/{id}"}}
        CreateListing: {Type: HttpApi, Properties: {Method: POST, Path: /listings}}
        UpdateListing: {Type: HttpApi, Properties: {Method: PATCH, Path: "/listings/{id}"}}
        CreateLetter: {Type: HttpApi, Properties: {Method: POST, Path: /letters}}
        UpdateLetter: {Type: HttpApi, Properties: {Method: PATCH, Path: "/letters/{id}"}}
  WritesLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  WritesRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt WritesLogs.Arn}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*, HEAD#*, FILE#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*, HEAD#*, CHANGE#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*, LITTER#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/segments/*", !Sub "${Bucket.Arn}/records/*"]}
              - {Effect: Allow, Action: s3:PutObject,
                 Resource: [!Sub "${Bucket.Arn}/records/*", !Sub "${Bucket.Arn}/changes/*"]}

  StartResearch:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: research}}
    Properties:
      Role: !GetAtt StartResearchRole.Arn
      LoggingConfig: {LogGroup: !Ref StartResearchLogs}
      Events: # Written by tests/senn/generated/routes.rs.
        StartResearch: {Type: HttpApi, Properties: {Method: POST, Path: /research}}
  StartResearchLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  StartResearchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt StartResearchLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [BALANCE#*, REPLAY#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [LEDGER#*, REPLAY#*, REPORT#*, JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*]}}}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt ResearchQueue.Arn}

  GetResearch:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: research}}
    Properties:
      Role: !GetAtt GetResearchRole.Arn
      LoggingConfig: {LogGroup: !Ref GetResearchLogs}
      Events: # Written by tests/senn/generated/routes.rs.
        GetResearch: {Type: HttpApi, Properties: {Method: GET, Path: "/research/{job_id}"}}
  GetResearchLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  GetResearchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt GetResearchLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPORT#*]}}}
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/reports/*"}

  StartTraining:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: training}}
    Properties:
      Role: !GetAtt StartTrainingRole.Arn
      LoggingConfig: {LogGroup: !Ref StartTrainingLogs}
      MemorySize: 512
      Events: # Written by tests/senn/generated/routes.rs.
        StartTraining: {Type: HttpApi, Properties: {Method: POST, Path: /training}}
  StartTrainingLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  StartTrainingRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt StartTrainingLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [BALANCE#*, REPLAY#*, FILE#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   LEDGER#*, REPLAY#*, DOCUMENT#*, FILE#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPLAY#*, LITTER#*]}}}
              - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Bucket.Arn}/originals/*"}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt TrainingQueue.Arn}

  GetTraining:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: training}}
    Properties:
      Role: !GetAtt GetTrainingRole.Arn
      LoggingConfig: {LogGroup: !Ref GetTrainingLogs}
      Events: # Written by tests/senn/generated/routes.rs.
        GetTraining: {Type: HttpApi, Properties: {Method: GET, Path: "/training/{document_id}"}}
  GetTrainingLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  GetTrainingRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt GetTrainingLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [DOCUMENT#*]}}}

  Mcp:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: mcp}}
    Properties:
      Role: !GetAtt McpRole.Arn
      LoggingConfig: {LogGroup: !Ref McpLogs}
      MemorySize: *index-reader
      Environment: *with-model
      Events:
        Tools: {Type: HttpApi, Properties: {Method: POST, Path: /mcp}}
  McpLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  McpRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy, !Ref AgentApiPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt McpLogs.Arn}

  Gateway:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: gateway}}
    Properties:
      Role: !GetAtt GatewayRole.Arn
      LoggingConfig: {LogGroup: !Ref GatewayLogs}
      MemorySize: *index-reader
      Environment:
        Variables:
          SENN_MODEL: !Ref Model
          SENN_MODEL_URL: !Ref ModelUrl
          SENN_MODEL_KEY_SECRET: !Ref ModelKeySecretArn
          SENN_GATEWAY_KEY_SECRET: !Ref GatewayKey
          SENN_WORKSPACE_ROLE: !GetAtt WorkspaceRole.Arn
          SENN_ALLOWED_HOSTS: !Ref AllowedHosts
          SENN_ALLOWED_COMMANDS: !Ref AllowedCommands
          SENN_RUNNER: !If [RunsCommands, !Ref Runner, ""]
      Events:
        Tools: {Type: HttpApi, Properties: {Method: POST, Path: "/mcp/{folder_key}/{slug}"}}
  GatewayLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  GatewayRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy, !Ref AgentApiPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt GatewayLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*, CALL#*, UPSTREAM#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [CALL#*, UPSTREAM#*]}}}
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/tools/*"}

  OpenApi:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: openapi}}
    Properties:
      Role: !GetAtt OpenApiRole.Arn
      LoggingConfig: {LogGroup: !Ref OpenApiLogs}
      Events:
        Agent: {Type: HttpApi, Properties: {Method: GET, Path: /openapi.json}}
        Owner: {Type: HttpApi, Properties: {Method: GET, Path: /owner/openapi.json}}
        Unknown: {Type: HttpApi} # The $default route, so that a 404 or 405 is Senn's and not API Gateway's.
  OpenApiLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  OpenApiRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt OpenApiLogs.Arn}

  Owner:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: owner}}
    Properties:
      Role: !GetAtt OwnerRole.Arn
      LoggingConfig: {LogGroup: !Ref OwnerLogs}
      MemorySize: 1769 # An export or a deletion holds a whole collection.
      Environment: {Variables: {SENN_OPERATOR_KEY_SECRET: !Ref OperatorKey}}
      Events:
        All: {Type: HttpApi, Properties: {Method: ANY, Path: "/owner/{proxy+}"}}
  OwnerLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  OwnerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt OwnerLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   OPERATOR#*, DIRECTORY#*, WORKSPACE#*, TOKEN#*, BALANCE#*, REPLAY#*, UPLOAD#*, DOCUMENT#*, FILE#*,
                   IMPORT#*, CHANGE#*, REPORT#*, RESTORE#*, HEAD#*, GATEWAY#*, JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   DIRECTORY#*, TOKEN#*, LEDGER#*, COUNTER#*, DOCUMENT#*, FILE#*, CHANGE#*, REPORT#*, RESTORE#*,
                   GATEWAY#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   CREDENTIAL#*, OPERATOR#*, DIRECTORY#*, WORKSPACE#*, TOKEN#*, BALANCE#*, LEDGER#*, REPLAY#*,
                   UPLOAD#*, DOCUMENT#*, FILE#*, IMPORT#*, REPORT#*, RESTORE#*, HEAD#*, GATEWAY#*, SESSION#*,
                   CHANGE#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   CREDENTIAL#*, DIRECTORY#*, REPLAY#*, UPLOAD#*, DOCUMENT#*, FILE#*, CHANGE#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:ConditionCheckItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [WORKSPACE#*]}}}
              # A presigned URL acts with this role, and asking whether it has arrived takes GetObject.
              - {Effect: Allow, Action: [s3:PutObject, s3:GetObject],
                 Resource: [!Sub "${Bucket.Arn}/originals/*", !Sub "${Bucket.Arn}/records/*",
                            !Sub "${Bucket.Arn}/texts/*", !Sub "${Bucket.Arn}/reports/*",
                            !Sub "${Bucket.Arn}/tools/*", !Sub "${Bucket.Arn}/downloads/*",
                            !Sub "${Bucket.Arn}/changes/*"]}
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/segments/*"}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt TrainingQueue.Arn}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref OperatorKey}

  Console:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: console}}
    Properties:
      Role: !GetAtt ConsoleRole.Arn
      LoggingConfig: {LogGroup: !Ref ConsoleLogs}
      MemorySize: *index-reader
      Environment: *with-model
      Events:
        Home: {Type: HttpApi, Properties: {Method: ANY, Path: /console}}
        Pages: {Type: HttpApi, Properties: {Method: ANY, Path: "/console/{proxy+}"}}
        OAuth: {Type: HttpApi, Properties: {Method: ANY, Path: "/oauth/{proxy+}"}}
        Metadata: {Type: HttpApi, Properties: {Method: ANY, Path: "/.well-known/{proxy+}"}}
  ConsoleLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  ConsoleRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy, !Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt ConsoleLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   SESSION#*, WORKSPACE#*, TOKEN#*, BALANCE#*, REPLAY#*, MESSAGE#*, UPLOAD#*, DOCUMENT#*,
                   FILE#*, IMPORT#*, CHANGE#*, REPORT#*, HEAD#*, GATEWAY#*, JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   TOKEN#*, LEDGER#*, COUNTER#*, MESSAGE#*, DOCUMENT#*, FILE#*, CHANGE#*, REPORT#*, GATEWAY#*, CALL#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   SESSION#*, CREDENTIAL#*, TOKEN#*, BALANCE#*, LEDGER#*, REPLAY#*, MESSAGE#*, UPLOAD#*, DOCUMENT#*,
                   FILE#*, IMPORT#*, CHANGE#*, REPORT#*, HEAD#*, GATEWAY#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   SESSION#*, CREDENTIAL#*, REPLAY#*, UPLOAD#*, DOCUMENT#*, FILE#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:ConditionCheckItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [WORKSPACE#*]}}}
              - {Effect: Allow, Action: s3:PutObject,
                 Resource: [!Sub "${Bucket.Arn}/originals/*", !Sub "${Bucket.Arn}/records/*",
                            !Sub "${Bucket.Arn}/changes/*"]}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/originals/*", !Sub "${Bucket.Arn}/texts/*",
                            !Sub "${Bucket.Arn}/segments/*", !Sub "${Bucket.Arn}/records/*",
                            !Sub "${Bucket.Arn}/changes/*", !Sub "${Bucket.Arn}/reports/*",
                            !Sub "${Bucket.Arn}/downloads/*"]}
              - {Effect: Allow, Action: sqs:SendMessage,
                 Resource: [!GetAtt TrainingQueue.Arn, !GetAtt ResearchQueue.Arn]}

  # Apart from Owner, so that the function which makes keys and tokens has no way to upstreams or their secrets.
  OwnerGateway:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: owner-gateway}}
    Properties:
      Role: !GetAtt OwnerGatewayRole.Arn
      LoggingConfig: {LogGroup: !Ref OwnerGatewayLogs}
      MemorySize: 1769 # It converts OpenAPI documents.
      Environment: &with-upstreams
        Variables:
          SENN_GATEWAY_KEY_SECRET: !Ref GatewayKey
          SENN_WORKSPACE_ROLE: !GetAtt WorkspaceRole.Arn
          SENN_ALLOWED_HOSTS: !Ref AllowedHosts
          SENN_ALLOWED_COMMANDS: !Ref AllowedCommands
          SENN_RUNNER: !If [RunsCommands, !Ref Runner, ""]
      Events:
        All: {Type: HttpApi, Properties: {Method: ANY, Path: "/owner/gateway/{proxy+}"}}
        SignIn: {Type: HttpApi, Properties: {Method: ANY, Path: "/console/upstream/{proxy+}"}}
  OwnerGatewayLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  OwnerGatewayRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref GuardPolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt OwnerGatewayLogs.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   SESSION#*, WORKSPACE#*, TOKEN#*, GATEWAY#*, UPSTREAM#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*, CALL#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*, UPSTREAM#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*, UPSTREAM#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:BatchWriteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*]}}}
              - {Effect: Allow, Action: [s3:PutObject, s3:GetObject], Resource: !Sub "${Bucket.Arn}/tools/*"}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt RefreshQueue.Arn}

  InboxWorker:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: inbox-worker}}
    Properties:
      Role: !GetAtt InboxWorkerRole.Arn
      LoggingConfig: {LogGroup: !Ref InboxWorkerLogs}
      MemorySize: 1024 # It copies files of up to 100 MB, one at a time.
      Timeout: 300
      Events:
        Objects:
          Type: SQS
          Properties:
            Queue: !GetAtt InboxQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: 2}
  InboxWorkerLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  InboxWorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt InboxWorkerLogs.Arn}
              - {Effect: Allow, Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes],
                 Resource: !GetAtt InboxQueue.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   WORKSPACE#*, ARRIVAL#*, NOTICE#*, DOCUMENT#*, FILE#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   LEDGER#*, ARRIVAL#*, NOTICE#*, DOCUMENT#*, FILE#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [COUNTER#*]},
                             ForAllValues:StringEquals: {dynamodb:Attributes: [
                               pk, sk, format, stamp, ttl, hour, subject, n0, n1, n2, n3]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [NOTICE#*, LITTER#*]}}}
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Bucket.Arn}/inbox/*"}
              - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn,
                 Condition: {StringLike: {s3:prefix: inbox/*}}}
              - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Bucket.Arn}/originals/*"}
              - {Effect: Allow, Action: sqs:SendMessage,
                 Resource: [!GetAtt TrainingQueue.Arn, !GetAtt ResultsQueue.Arn]}

  TrainingWorker:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: training-worker}}
    Properties:
      Role: !GetAtt TrainingWorkerRole.Arn
      LoggingConfig: {LogGroup: !Ref TrainingWorkerLogs}
      MemorySize: 3008 # For a 100 MB file, or a merge of a 512 MB index. A new account allows no more.
      Environment: *with-model
      Timeout: 300 # A job's lease.
      Events:
        Jobs:
          Type: SQS
          Properties:
            Queue: !GetAtt TrainingQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref TrainingWorkers}
  TrainingWorkerLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  TrainingWorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt TrainingWorkerLogs.Arn}
              - {Effect: Allow, Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes],
                 Resource: !GetAtt TrainingQueue.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   DOCUMENT#*, FILE#*, IMPORT#*, HEAD#*, JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [DOCUMENT#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   LEDGER#*, DOCUMENT#*, FILE#*, IMPORT#*, CHANGE#*, HEAD#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:ConditionCheckItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [JOB#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/originals/*", !Sub "${Bucket.Arn}/segments/*",
                            !Sub "${Bucket.Arn}/records/*", !Sub "${Bucket.Arn}/texts/*"]}
              - {Effect: Allow, Action: s3:PutObject,
                 Resource: [!Sub "${Bucket.Arn}/texts/*", !Sub "${Bucket.Arn}/segments/*",
                            !Sub "${Bucket.Arn}/records/*", !Sub "${Bucket.Arn}/downloads/*",
                            !Sub "${Bucket.Arn}/changes/*"]}
              # The rest sends the inbox's results.
              - &notices
                {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:DeleteItem], Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [NOTICE#*]}}}
              - &results {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt ResultsQueue.Arn}

  ResearchWorker:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: research-worker}}
    Properties:
      Role: !GetAtt ResearchWorkerRole.Arn
      LoggingConfig: {LogGroup: !Ref ResearchWorkerLogs}
      MemorySize: *index-reader
      Environment: *with-model
      Timeout: 300 # A job's lease.
      Events:
        Jobs:
          Type: SQS
          Properties:
            Queue: !GetAtt ResearchQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref ResearchWorkers}
  ResearchWorkerLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  ResearchWorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt ResearchWorkerLogs.Arn}
              - {Effect: Allow, Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes],
                 Resource: !GetAtt ResearchQueue.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [REPORT#*, JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:BatchGetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [HEAD#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [LEDGER#*, REPORT#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:ConditionCheckItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [JOB#*]}}}
              - {Effect: Allow, Action: s3:GetObject,
                 Resource: [!Sub "${Bucket.Arn}/segments/*", !Sub "${Bucket.Arn}/records/*",
                            !Sub "${Bucket.Arn}/reports/*"]}
              - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Bucket.Arn}/reports/*"}

  RefreshWorker:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: refresh-worker}}
    Properties:
      Role: !GetAtt RefreshWorkerRole.Arn
      LoggingConfig: {LogGroup: !Ref RefreshWorkerLogs}
      MemorySize: 1024 # It holds two generations of a server's tools.
      Environment: *with-upstreams
      Timeout: 300 # A job's lease.
      Events:
        Jobs:
          Type: SQS
          Properties:
            Queue: !GetAtt RefreshQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: 2}
  RefreshWorkerLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  RefreshWorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents],
                 Resource: !GetAtt RefreshWorkerLogs.Arn}
              - {Effect: Allow, Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes],
                 Resource: !GetAtt RefreshQueue.Arn}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*, JOB#*]}}}
              - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [GATEWAY#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: [s3:PutObject, s3:GetObject], Resource: !Sub "${Bucket.Arn}/tools/*"}

  # A command can read the runner's variables and its role's credentials, so neither leads anywhere.
  Runner:
    Type: AWS::Serverless::Function
    Condition: RunsCommands
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: runner}}
    Properties:
      Role: !GetAtt RunnerRole.Arn
      LoggingConfig: {LogGroup: !Ref RunnerLogs}
      TenancyConfig: {TenantIsolationMode: PER_TENANT} # An instance only ever serves one server.
      Layers: !If [HasRunnerLayers, !Split [",", !Ref RunnerLayers], !Ref AWS::NoValue]
      MemorySize: 1769
      EphemeralStorage: {Size: 2048} # npx and uvx fetch their packages to /tmp.
      Timeout: 130 # A refresh may take 120 s.
      Environment:
        Variables:
          SENN_ALLOWED_COMMANDS: !Ref AllowedCommands
          # A global variable cannot be left out, only replaced.
          SENN_TABLE: ""
          SENN_BUCKET: ""
          SENN_TRAINING_QUEUE: ""
          SENN_RESEARCH_QUEUE: ""
          SENN_REFRESH_QUEUE: ""
          SENN_INBOX_QUEUE: ""
          SENN_RESULTS_QUEUE: ""
  RunnerLogs: {Type: AWS::Logs::LogGroup, Condition: RunsCommands, Properties: {RetentionInDays: !Ref LogDays}}
  RunnerRole:
    Type: AWS::IAM::Role
    Condition: RunsCommands
    Properties:
      AssumeRolePolicyDocument: *lambda
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt RunnerLogs.Arn}

  Sweeper:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: sweeper}}
    Properties:
      Role: !GetAtt SweeperRole.Arn
      LoggingConfig: {LogGroup: !Ref SweeperLogs}
      Timeout: 60
      Events:
        EveryMinute: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}
  SweeperLogs: {Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: !Ref LogDays}}
  SweeperRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: *lambda
      ManagedPolicyArns: [!Ref BalancePolicy]
      Policies:
        - PolicyName: own
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt SweeperLogs.Arn}
              # The index holds only the keys of jobs, litter and notices, so it needs no condition.
              - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${Table.Arn}/index/due"}
              - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   DOCUMENT#*, FILE#*, IMPORT#*, REPORT#*, HEAD#*, GATEWAY#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:PutItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   LEDGER#*, DOCUMENT#*, FILE#*, IMPORT#*, REPORT#*, HEAD#*, GATEWAY#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: dynamodb:DeleteItem, Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: sqs:SendMessage,
                 Resource: [!GetAtt TrainingQueue.Arn, !GetAtt ResearchQueue.Arn, !GetAtt RefreshQueue.Arn]}
              - {Effect: Allow, Action: s3:DeleteObject,
                 Resource: [!Sub "${Bucket.Arn}/originals/*", !Sub "${Bucket.Arn}/texts/*",
                            !Sub "${Bucket.Arn}/segments/*", !Sub "${Bucket.Arn}/records/*",
                            !Sub "${Bucket.Arn}/downloads/*", !Sub "${Bucket.Arn}/reports/*",
                            !Sub "${Bucket.Arn}/tools/*", !Sub "${Bucket.Arn}/changes/*"]}
              - *notices
              - *results
              # The rest erases a deleted workspace.
              - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${Bucket.Arn}/inbox/*"}
              - {Effect: Allow, Action: [dynamodb:Query, dynamodb:BatchWriteItem], Resource: !GetAtt Table.Arn,
                 Condition: {ForAllValues:StringLike: {dynamodb:LeadingKeys: [
                   WORKSPACE#*, TOKEN#*, BALANCE#*, LEDGER#*, REPLAY#*, MESSAGE#*, UPLOAD#*, ARRIVAL#*,
                   DOCUMENT#*, FILE#*, IMPORT#*, REPORT#*, RESTORE#*, HEAD#*, GATEWAY#*, CALL#*, SESSION#*,
                   UPSTREAM#*, CHANGE#*, COUNTER#*, JOB#*, LITTER#*]}}}
              - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Bucket.Arn,
                 Condition: {StringLike: {s3:prefix: [
                   inbox/*, originals/*, texts/*, segments/*, downloads/*, records/*, reports/*, tools/*, changes/*]}}}
