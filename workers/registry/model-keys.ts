// Seals and opens the keys of registered models. A character's copy holds the same sealed text as D1.

import { type Env, failureOf } from "../../shared/base/env.ts";
import { quote, SystoleError } from "../../shared/base/errors.ts";
import type { ModelServer, StoredKey } from "../../shared/characters/entries.ts";
import { surroundingsOf } from "../bindings.ts";
import { sendToQueue } from "../queue/messages.ts";
import { seal, sealedUnder, unseal } from "../seal.ts";
import { readEntry } from "./entries.ts";
import {
  currentSecretId,
  findSecret,
  PREVIOUS_SEAL_SECRET,
  SEAL_SECRET,
  secretForSealing,
} from "./sealing-secrets.ts";

/** After a deploy, busy objects run the old code with the old settings for minutes, and could not open a new seal. */
const RESEAL_DELAY_SECONDS = 600;

export const WRONG_SECRET_FIX = `Set ${PREVIOUS_SEAL_SECRET} to the earlier value of ${SEAL_SECRET}, or put the model again with its key.`;

export const sealKey = async (env: Env, key: string): Promise<string> =>
  seal(await secretForSealing(env), key);

/** Whether there is a key that is in clear, or sealed under another secret than the one with this id. */
export const isStale = ({ key, sealedKey }: StoredKey, currentId: string | undefined): boolean =>
  currentId !== undefined &&
  (sealedKey === undefined ? key !== undefined : sealedUnder(sealedKey) !== currentId);

async function tryToOpen(env: Env, { key, sealedKey }: StoredKey): Promise<string | undefined> {
  if (sealedKey === undefined) return key;
  const secret = await findSecret(env, sealedUnder(sealedKey));
  return secret && unseal(secret, sealedKey);
}

/** The key of a model that has one. */
export async function openKey(env: Env, model: string, stored: StoredKey): Promise<string> {
  const key = await tryToOpen(env, stored);
  if (key !== undefined) return key;
  throw new SystoleError(
    "not_configured",
    `The key of the model ${quote(model)} is sealed under a secret that this Worker does not have. ${WRONG_SECRET_FIX}`,
  );
}

/** The key in a character's copy of its model. Using one that is stale gets every stale key sealed anew. */
export async function openCopiedKey(env: Env, space: string, copy: ModelServer): Promise<string> {
  const { name, address } = copy;
  const key = await tryToOpen(env, copy);
  if (key === undefined) {
    // The registry's key may have been sealed anew, and the news not have reached this character yet.
    const original = (await readEntry(env, { space, kind: "model", name }))?.data as ModelServer | undefined;
    return openKey(env, name, original?.address === address && original.sealedKey ? original : copy);
  }
  if (isStale(copy, await currentSecretId(env)))
    await sendToQueue(env, [{ kind: "staleKey", space, model: name }], RESEAL_DELAY_SECONDS).catch((error) =>
      surroundingsOf(env).log(
        `The key of the model ${quote(name)} is not sealed anew yet: ${failureOf(env, error).detail}`,
      ),
    );
  return key;
}
