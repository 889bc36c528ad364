use senn_api::{Api, Call};
use senn_core::owner::{self, Import, ImportFile, NewImport, NewImportFile, PollImport};
use senn_core::{Code, Collection, FileName, Problem, limits, messages};

use crate::documents::arrived;

pub fn mount(api: &mut Api) {
    api.mount(&owner::UPLOAD_IMPORT, upload);
    api.mount(&owner::START_IMPORT, start);
    api.mount(&owner::GET_IMPORT, poll);
}

async fn upload(call: Call, input: NewImportFile) -> Result<ImportFile, Problem> {
    refuse_demo(&call).await?;
    limits::check_size(input.size, limits::IMPORT_BYTES)?;
    let (workspace, name) = (call.workspace(), FileName::new("records")?);
    let (upload_id, url, headers) =
        call.store.expect_file(workspace, name, input.size, input.sha256).await?;
    Ok(ImportFile { upload_id, url, headers })
}

async fn start(call: Call, input: NewImport) -> Result<Import, Problem> {
    if input.complete && input.collection != Collection::Animals {
        return Err(Problem::invalid("complete is only for animals. Leave it out."));
    }
    if let Some(sheet) = &input.sheet {
        Problem::unless_filled("sheet", sheet, limits::NAME_CHARS)?;
    }
    if let Some(name) = &input.file_name {
        FileName::new(name)?;
    }
    if input.map.iter().map(|(heading, field)| heading.len() + field.len() + 8).sum::<usize>()
        > limits::CORRECTION_BYTES / 2
    {
        return Err(Problem::invalid(messages::LONG_MAP));
    }
    refuse_demo(&call).await?;
    let started = match arrived(&call, input.upload_id).await {
        Ok(file) => {
            limits::check_size(file.size(), limits::IMPORT_BYTES)?;
            Ok(call.store.start_import(&file, input.clone()).await?)
        }
        Err(problem) if problem.code == Code::NotFound => Err(problem),
        Err(problem) => return Err(problem),
    };
    // The upload is gone once it has been used, so a repeated request finds only its import.
    match call.store.import(call.workspace(), input.upload_id).await? {
        Some(import) if import.request == input => Ok(import),
        Some(_) => Err(Problem::invalid(
            "This upload was imported with other arguments. Upload the file again.",
        )),
        None => started.and(Err(Problem::not_found("upload"))),
    }
}

async fn poll(call: Call, input: PollImport) -> Result<Import, Problem> {
    let missing = || Problem::not_found("import");
    let id = input.id.parse().map_err(|_| missing())?;
    let look = || async { call.store.import(call.workspace(), id).await?.ok_or_else(missing) };
    call.wait_for(input.wait, look, |import| import.status.has_ended()).await
}

/// Real cows never join invented ones.
async fn refuse_demo(call: &Call) -> Result<(), Problem> {
    if call.store.is_demo(call.workspace()).await? {
        return Err(Problem::invalid(messages::DEMO_WORKSPACE));
    }
    Ok(())
}
