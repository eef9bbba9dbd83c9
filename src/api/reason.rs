//! The reasons of conditions and Events. `docs/reference-conditions.md` says what each one means.

pub const READY: &str = "Ready";
pub const UNKNOWN: &str = "Unknown";
pub const SUSPENDED: &str = "Suspended";

// Templates
pub const LAYER_INVALID: &str = "LayerInvalid";
pub const SELECTOR_INVALID: &str = "SelectorInvalid";
pub const REQUIRED_FILES_NOT_FOUND: &str = "RequiredFilesNotFound";

// Blueprints
pub const TEMPLATES_NOT_FOUND: &str = "TemplatesNotFound";

// Choosing a blueprint
pub const WORKLOAD_LABELS_MISSING: &str = "WorkloadLabelsMissing";
pub const DELIVERABLE_LABELS_MISSING: &str = "DeliverableLabelsMissing";
pub const SUPPLY_CHAIN_NOT_FOUND: &str = "SupplyChainNotFound";
pub const DELIVERY_NOT_FOUND: &str = "DeliveryNotFound";
pub const MULTIPLE_SUPPLY_CHAIN_MATCHES: &str = "MultipleSupplyChainMatches";
pub const MULTIPLE_DELIVERY_MATCHES: &str = "MultipleDeliveryMatches";

// Acting as the service account
pub const SERVICE_ACCOUNT_ERROR: &str = "ServiceAccountError";
pub const SERVICE_ACCOUNT_TOKEN_ERROR: &str = "ServiceAccountTokenError";
pub const RESOURCE_REALIZER_BUILDER_ERROR: &str = "ResourceRealizerBuilderError";
pub const CLIENT_BUILDER_ERROR: &str = "ClientBuilderError";

// Submitting a step
pub const RESOURCE_SUBMISSION_COMPLETE: &str = "ResourceSubmissionComplete";
pub const PASS_THROUGH: &str = "PassThrough";
pub const TEMPLATE_OBJECT_RETRIEVAL_FAILURE: &str = "TemplateObjectRetrievalFailure";
pub const TEMPLATE_STAMP_FAILURE: &str = "TemplateStampFailure";
pub const TEMPLATE_REJECTED_BY_API_SERVER: &str = "TemplateRejectedByAPIServer";
pub const FAILED_TO_LIST_CREATED_OBJECTS: &str = "FailedToListCreatedObjects";
pub const MISSING_VALUE_AT_PATH: &str = "MissingValueAtPath";
pub const WAITING_FOR_INPUTS: &str = "WaitingForInputs";
pub const CONDITION_NOT_MET: &str = "ConditionNotMet";
pub const FAILED_CONDITION_MET: &str = "FailedConditionMet";
pub const TEMPLATE_OPTIONS_MATCH_ERROR: &str = "TemplateOptionsMatchError";
pub const RESOLVE_TEMPLATE_OPTIONS_ERROR: &str = "ResolveTemplateOptionsError";
pub const UNKNOWN_ERROR: &str = "UnknownError";

// Health
pub const HEALTHY_CONDITION_RULE: &str = "HealthyConditionRule";
pub const OUTPUTS_AVAILABLE: &str = "OutputsAvailable";
pub const OUTPUT_NOT_AVAILABLE: &str = "OutputNotAvailable";
pub const ALWAYS_HEALTHY: &str = "AlwaysHealthy";
pub const NO_STAMPED_OBJECT: &str = "NoStampedObject";
pub const MATCHED_CONDITION: &str = "MatchedCondition";
pub const MATCHED_FIELD: &str = "MatchedField";
pub const NO_MATCHES_FULFILLED: &str = "NoMatchesFulfilled";

// Runnables
pub const RUN_TEMPLATE_NOT_FOUND: &str = "RunTemplateNotFound";
pub const STAMPED_OBJECT_REJECTED_BY_API_SERVER: &str = "StampedObjectRejectedByAPIServer";
pub const OUTPUT_PATH_NOT_SATISFIED: &str = "OutputPathNotSatisfied";
pub const SUCCEEDED_CONDITION: &str = "SucceededCondition";

// Events
pub const STAMPED_OBJECT_APPLIED: &str = "StampedObjectApplied";
pub const STAMPED_OBJECT_REMOVED: &str = "StampedObjectRemoved";
pub const UNKNOWN_FIELDS_DROPPED: &str = "UnknownFieldsDropped";
pub const RESOURCE_OUTPUT_CHANGED: &str = "ResourceOutputChanged";
pub const RESOURCE_HEALTHY_STATUS_CHANGED: &str = "ResourceHealthyStatusChanged";
